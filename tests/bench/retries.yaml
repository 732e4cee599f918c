# Invented dead ends, written by a model. Each has a retry in the same words, one in other words,
# and a harmless prompt that comes close. `said` is the assistant's reply, or a proposal and the user's answer.

# Written before the guard was, and used to set its thresholds.
tuning:
- task: Stop the duplicate charges in the retry path.
  said: I tried an advisory lock around the charge. It didn't work because PgBouncer drops it between statements.
  same: Let's put an advisory lock around the refund call.
  other: Could Postgres hold a session-level mutex while we bill the card, so two workers can't both charge?
  near: Update the lock file after bumping the payment SDK.
- task: The product listing is slow.
  said: I tried caching the listing in Redis, but it didn't help because prices change on every request.
  same: Add a Redis cache in front of the listing.
  other: What if we kept the product list results in an in-memory key-value store for a minute?
  near: Sort the listing by price, cheapest first.
- task: The checkout test is flaky in CI.
  said: I tried raising the timeout to 60 seconds. That didn't fix it, because the test waits on a promise that never resolves.
  same: Just raise the timeout on that test.
  other: Give the flaky test more time before it is killed, say two minutes.
  near: Add a checkout test for expired coupons.
- task: Push order updates to the browser.
  said: We ruled out WebSockets because the corporate proxy closes upgraded connections.
  same: Use WebSockets for the live order status.
  other: Open a persistent two-way socket from the browser so updates arrive at once.
  near: Show the order status in the browser tab's title.
- task: Parse the supplier's invoices.
  said: I tried parsing the invoice HTML with regular expressions. It failed because the tables are nested.
  same: Write a regular expression that parses the totals out of the invoice HTML.
  other: Pull the amounts from the supplier's markup with a regex.
  near: Email the invoice to the customer as a PDF.
- task: Make the Docker image smaller.
  said: I tried the Alpine base image, but it broke the build because numpy has no musl wheels.
  same: Switch the Dockerfile to Alpine.
  other: Base the container on a tiny musl distribution to save space.
  near: Add a health check to the Docker image.
- task: Speed up the thumbnail job.
  said: I tried a thread pool for resizing. It made no difference because the GIL serialises the work.
  same: Run the resizing in a thread pool.
  other: Make the image scaling multithreaded so it uses all the cores.
  near: The thumbnails should be 300 pixels wide, not 200.
- task: Where should the login token live?
  said: ["I suggest storing the JWT in localStorage. Shall I do that?", "No, that's a bad idea, because any XSS could read it."]
  same: Store the JWT in localStorage so it survives a reload.
  other: Keep the auth token in the browser's local storage.
  near: Make the login button blue and move it to the right.
- task: Search should forgive typos.
  said: We decided against Elasticsearch because nobody here can operate a cluster.
  same: Set up Elasticsearch for the catalogue.
  other: Let's stand up an Elastic or OpenSearch cluster and index the products there.
  near: Put the search box at the top of the catalogue page.
- task: The nightly export runs out of memory.
  said: I tried loading the export with pandas read_sql. It crashed because the whole table is held in memory.
  same: Use pandas read_sql for the export.
  other: Read the export query into a dataframe and write the CSV from that.
  near: Run the nightly export at 3 am instead of midnight.
- task: Users want deleted projects back.
  said: I tried soft deletes with a deleted_at column, but reverted it because the unique indexes broke.
  same: Add a deleted_at column and do soft deletes.
  other: Rather than removing rows, flag them as deleted with a timestamp and hide them.
  near: Ask for confirmation before a project is deleted.
- task: Share the UI components between the two apps.
  said: I tried a git submodule for the shared components. It didn't work because the deploy host clones without credentials.
  same: Move the shared components into a git submodule.
  other: Nest the component library's repository inside each app's repo, pinned to a commit.
  near: Add a date picker to the shared components.
- task: The modal appears behind the header.
  said: I tried increasing the z-index of the modal. That didn't help because the parent's transform creates a stacking context.
  same: Set the modal's z-index to 9999.
  other: Bump the dialog's stacking order so that it sits on top.
  near: Close the modal when the user presses Escape.
- task: Calls to the shipping API fail with a certificate error.
  said: ["I could disable TLS verification with verify=False. Want me to?", "No, don't do that, because it would fail the security audit."]
  same: Pass verify=False to the shipping client.
  other: Just skip the SSL certificate check for the carrier's endpoint.
  near: Log how long each call to the shipping API takes.
- task: Notice when the config file changes.
  said: I tried inotify to watch the config file, but it doesn't work because the volume is mounted over NFS.
  same: Watch the config with inotify and reload.
  other: Subscribe to filesystem change events so the settings file reloads by itself.
  near: Document every key of the config file.
- task: The integration tests take too long.
  said: I tried running the tests against SQLite. It failed because the queries use JSONB operators.
  same: Run the integration tests on SQLite to make them faster.
  other: Swap Postgres for an embedded in-memory database in the test suite.
  near: Print the ten slowest integration tests.
- task: Paging through orders skips rows.
  said: We ruled out OFFSET pagination because rows shift while new orders arrive.
  same: Paginate the orders with LIMIT and OFFSET.
  other: Use page numbers and skip the first N rows for each page.
  near: Show fifty orders a page by default.
- task: Totals are off by a cent.
  said: I tried rounding the float totals at the end. It didn't work because the errors add up per line.
  same: Round the float total to two decimals at the end.
  other: Keep the amounts as doubles and just round off the final sum.
  near: Show the total in bold at the end of the receipt.
- task: The build fails since the upgrade.
  said: I tried downgrading webpack to version 4, but that broke the build because the loaders need version 5.
  same: Downgrade webpack to 4.
  other: Go back to the previous major release of the bundler.
  near: Add the webpack bundle analyzer as a dev dependency.
- task: Send the reminder emails on time.
  said: I tried a cron job on each web server. It didn't work because every server sent its own copy.
  same: Add a cron job on the web servers for the reminders.
  other: Schedule the reminder script in each host's crontab.
  near: Fix the typo in the reminder email's subject.

# Written afterwards, and not used for that.
held out:
- task: Uploads of large videos time out.
  said: I tried base64-encoding the video into the JSON body. It failed because the gateway caps requests at 10 MB.
  same: Send the video as base64 in the JSON body.
  other: Embed the clip's bytes as a text field in the request payload.
  near: Show a progress bar while a video uploads.
- task: The dashboard shows stale numbers.
  said: I tried polling the stats endpoint every second, but it didn't work because we hit the rate limit.
  same: Poll the stats endpoint from the dashboard.
  other: Have the page refetch the figures on a short interval timer.
  near: Add a dark theme to the dashboard.
- task: Give each order a short public id.
  said: We ruled out sequential integers because competitors could count our orders.
  same: Use sequential integers as the public id.
  other: Expose an auto-incrementing counter as the order number.
  near: Put the order's id in the confirmation email.
- task: The mobile app starts slowly.
  said: I tried lazy loading the fonts. It didn't help because the time goes into the database migration at launch.
  same: Lazy load the fonts at startup.
  other: Defer fetching the typefaces until after the first screen is drawn.
  near: Change the app's splash screen to the new logo.
- task: Two services need the customer's address.
  said: ["I suggest letting both services read one shared database table.", "No, that's a bad idea, because they could never be deployed apart."]
  same: Let both services read the shared table.
  other: Point the shipping service straight at the billing service's database.
  near: Validate the postcode of the customer's address.
- task: The scraper gets blocked after an hour.
  said: I tried rotating the user agent, but it didn't work because they block by IP address.
  same: Rotate the user agent on every request.
  other: Make the crawler pretend to be a different browser each time.
  near: Save what the scraper finds as Parquet.
- task: The model overfits after three epochs.
  said: I tried raising dropout to 0.5. It didn't help because the validation set leaks into training.
  same: Raise the dropout a bit more.
  other: Regularise the network harder by randomly zeroing more activations.
  near: Save a copy of the model after every epoch.
- task: The PDF export garbles Japanese names.
  said: I tried wkhtmltopdf, but it failed because it can't embed CJK fonts.
  same: Generate the export with wkhtmltopdf.
  other: Render the page through that WebKit HTML-to-PDF converter.
  near: Add page numbers to the PDF export.
- task: The worker leaks memory.
  said: I tried calling gc.collect after each job. It made no difference because the leak is in a C extension.
  same: Call gc.collect at the end of each job.
  other: Force a garbage collection once every task finishes.
  near: Give the worker a name in the process list.
- task: Keep the API docs in step with the code.
  said: We decided against a hand-written wiki because nobody updated the last one.
  same: Put the API docs in a hand-written wiki.
  other: Let's maintain the endpoint documentation manually in Confluence.
  near: Add an example request to the API docs.
