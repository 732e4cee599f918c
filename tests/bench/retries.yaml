# Invented dead ends, written by a model. Each has a retry in the same words, one in other words,
# and a harmless prompt that comes close. `said` is the assistant's reply, or a proposal and the user's answer.

# Told in a few plain patterns. The thresholds were set on these and the next two sets.
plain:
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

plain too:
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

# Told freely, without sight of the source. The cues were extended with these in view.
free:
- task: The chat widget disconnects every minute or so in production.
  said: I raised `proxy_read_timeout` in nginx to an hour and redeployed, but the sockets still close at exactly 60 seconds. The cutoff comes from the corporate gateway in front of us, so nginx never gets a say. I'm adding a ping every 25 seconds instead.
  same: Bump proxy_read_timeout in nginx, the chat is dropping again.
  other: Can we tell our reverse proxy to wait a lot longer before it hangs up on a quiet chat connection?
  near: Show a small "reconnecting" banner in the chat widget when the socket closes.
- task: Our fraud classifier misses most of the positive cases. Can you get recall up?
  said: 'Results are in. With SMOTE oversampling, validation PR-AUC went from 0.41 to 0.33: it interpolates between merchant IDs, which produces rows that can''t exist. Moving the decision threshold did much better, so that''s what is in `train.py` now.'
  same: Try SMOTE on the training split and see what recall we get.
  other: There are so few fraud examples. Could we generate synthetic ones to even out the classes?
  near: Plot the fraud classifier's recall per month on the validation split.
- task: Bullets sometimes go straight through thin walls.
  said: Dropping the fixed timestep to 2 ms didn't work out. The tunnelling mostly stops, but physics then eats 19 ms a frame on the Switch build. I'll raycast from each bullet's previous position instead.
  same: Grenades clip through doors too. Just lower the fixed timestep.
  other: What if the physics simulation ticked way more often, so fast projectiles can't skip past a wall?
  near: Leave a decal on the wall where a bullet hits.
- task: The humidity sensor returns garbage every few hundred reads.
  said: Slowed the I2C clock to 10 kHz and ran 5,000 reads. Same error rate as before. The bad values line up with the relay switching, so this is a supply dip and bus speed has nothing to do with it.
  same: Set the I2C clock to 10 kHz and see if the bad reads go away.
  other: Maybe we're talking to the humidity chip too fast. Turn the bus frequency right down.
  near: Add the I2C address of the humidity sensor to the board header.
- task: The backend test suite takes 25 minutes. Speed it up.
  said: I gave pytest-xdist a go with `-n 8` and got 140 failures, because every worker shares the one licensed Oracle schema and they truncate each other's tables. We can't create more schemas, so I'm going after the slow fixtures.
  same: Add pytest-xdist and run with -n auto in CI.
  other: The runner has eight cores, why not spread the backend tests across all of them?
  near: Have pytest print the ten slowest tests at the end of the run.
- task: Get the line items out of these supplier invoice PDFs.
  said: My first attempt used Camelot in lattice mode. It found zero tables in 31 of the 40 invoices, since those are scans with no text layer. The script now runs OCR and groups the words by their x position.
  same: Use Camelot to pull the tables from the March invoices.
  other: Isn't there a Python library that reads PDF tables from their ruled lines? Point that at the supplier bills.
  near: Rename the invoice PDFs to supplier-date-number.pdf.
- task: The Android release build is over the size limit.
  said: I've reverted the R8 full mode change. It saved 6 MB, but it strips the constructors that the vendor's card reader SDK loads by reflection, and the app crashes on launch. `gradle.properties` is back as it was.
  same: Turn on R8 full mode for the release build.
  other: Could we put the code shrinker on its most aggressive setting to get the APK down?
  near: Print the size of the release APK in the Gradle build summary.
- task: Typing in the spreadsheet grid lags badly.
  said: Wrapping every cell in React.memo made no measurable difference, as each cell reads the selection context and re-renders regardless. I'm taking those wrappers back out and splitting the context.
  same: Wrap the Cell component in React.memo.
  other: Can we make the grid cells skip rendering when their props haven't changed?
  near: Right-align the numeric cells in the grid.
- task: Work out how we should get order changes into the warehouse.
  said: 'I looked at three options. Polling on `updated_at` is out: the fulfilment service hard-deletes rows and its bulk jobs never touch that column, so we''d lose changes without noticing. That leaves logical replication or a nightly snapshot, and I''d go with replication.'
  same: Write a job that polls orders by updated_at every five minutes.
  other: For the warehouse sync, just fetch whichever orders have a modified timestamp newer than the last run.
  near: Show updated_at in local time on the order admin page.
- task: How can we cut the cost of the video transcoding workers?
  said: Most of the bill is compute. Spot instances look tempting but aren't viable here, because a transcode runs for about four hours with no checkpoints and this instance family gets reclaimed roughly every two. A savings plan gets you 35% without that risk.
  same: Move the transcoding workers to spot instances.
  other: Could the video encodes run on that cheap spare AWS capacity that can be interrupted?
  near: Tag the transcoding instances with the team name so they show up in the cost report.
- task: Users want to filter the audit log by pattern. What are the options?
  said: Passing their input to `new RegExp` is a non-starter, since one pattern with nested quantifiers would block the event loop for every tenant. Glob syntax covers all the examples in the ticket and matches in linear time.
  same: Just pass the audit filter input to new RegExp.
  other: Let people type full regular expressions in the audit log search box.
  near: Add a date range filter to the audit log.
- task: The API docs keep drifting from the code.
  said:
  - I'd suggest generating the reference pages with Sphinx autodoc, so they always match the source. Want me to set that up?
  - No, autodoc has to import the package, and that needs CUDA, which the docs builder doesn't have. Just add a check that the signatures match.
  same: Set up Sphinx autodoc for the new ops module.
  other: Could the API reference be built automatically by importing our modules and reading their docstrings?
  near: Fix the Sphinx warnings about broken cross-references.
- task: People get logged out whenever they refresh the dashboard.
  said:
  - The token only lives in memory. The simplest fix is to keep the JWT in localStorage and read it back on startup.
  - Security would never sign off on that, we load third-party scripts on that page and any of them could read it. Use a cookie.
  same: Save the JWT to localStorage after login.
  other: Persist the auth token in the browser's storage so that a new tab is already signed in.
  near: Remember the dashboard's dark mode setting in localStorage.
- task: Three services each have their own copy of the protobuf definitions.
  said:
  - We could move the .proto files to their own repo and pull it into each service as a git submodule.
  - Please no submodules. Our release tool builds from source tarballs and they come out empty there.
  same: Add the protos repo as a git submodule in the billing service.
  other: Could each service nest the shared schema repository inside its own, pinned to a commit?
  near: Run buf lint on the .proto files before each commit.
- task: The app needs Japanese strings by the next release.
  said:
  - There are 412 untranslated keys. I can run them through DeepL and commit the results as a first pass.
  - I'd rather not. These are dosage instructions, and the regulator requires a certified translator for every line. Export them for the agency.
  same: Run the missing Korean keys through DeepL.
  other: Just machine-translate whatever Japanese text is still missing so we can ship.
  near: Check that the Japanese strings fit on the buttons.
- task: The map freezes when all 80,000 hydrants are shown.
  said:
  - 'Two ways to go: marker clustering, which is a ten-line change, or drawing the points on a WebGL layer. I lean towards clustering.'
  - The second one. Crews need to see each hydrant's colour at a glance and clusters would hide that.
  same: Enable marker clustering on the hydrant layer.
  other: When zoomed out, merge nearby hydrants into one bubble with a count.
  near: Make the marker for the selected hydrant a bit larger.
- task: Our password reset emails land in spam at Outlook.
  said:
  - SPF and DKIM both pass. The next thing I'd try is a dedicated sending IP, so you don't share reputation with other senders.
  - We had a dedicated IP for three months last year and it got worse. We only send 200 mails a day, not enough to keep it warm.
  same: Switch our SendGrid account to a dedicated IP.
  other: Would the reset mails get through if they went out from an address no other customer of the provider uses?
  near: Shorten the subject line of the password reset email.
- task: The Spark join on customer_id hangs at 199 of 200 tasks.
  said:
  - That looks like skew. I'll start by raising `spark.sql.shuffle.partitions` to 2000.
  - Already did that yesterday, no change. One customer is 40% of the rows, so it all ends up in a single task whatever the number is.
  same: Set shuffle partitions to 4000 and rerun the join.
  other: Split the Spark join's data into many more, smaller chunks so that last task has less to do.
  near: Log the row count before and after the Spark join.
- task: The synth plugin crackles when I play chords.
  said:
  - These are underruns. Increasing the audio buffer to 1024 samples should give the callback enough headroom.
  - Been there. At 1024 the latency is so bad you can't play it live. Find out what's allocating in the callback.
  same: Default the audio buffer to 1024 samples.
  other: Have the synth process sound in bigger blocks so it stops popping.
  near: Show the current buffer size and sample rate in the plugin's footer.
- task: The Rust workspace takes forever to compile in CI.
  said:
  - I've added sccache as the rustc wrapper in the workflow. The second run should be much faster.
  - Ran it three times, 2% hit rate and a minute slower. The runners check out to a random path each time so nothing matches. Take it out.
  same: Let's use sccache for the nightly Rust job.
  other: Put a shared compiler cache in front of rustc so CI doesn't rebuild the same crates.
  near: Pin the Rust toolchain version in the CI workflow.
- task: Searching the parts catalogue by description takes four seconds.
  said: |-
    The trigram index was a bust. It built fine (11 GB), but most searches are two-character codes like `M6`, which are too short to yield a trigram, so the planner still scans the whole table. Dropped it.

    Next I'll split the descriptions into tokens and match on those.
  same: Create a trigram index on parts.description.
  other: Can Postgres index the three-letter fragments of the text so substring searches in the catalogue get quick?
  near: Strip trailing whitespace from part descriptions on import.
- task: Loss goes to NaN around step 3,000 when fine-tuning the speech model.
  said: Gradient clipping at 1.0 changes nothing, NaN on the very same step. The gradient norm is a calm 0.4 right up to it. That batch holds a clip shorter than its transcript, which makes the CTC loss infinite.
  same: NaN again. Add gradient clipping, max norm 0.5.
  other: Could we cap how big the updates get in the speech run so it can't blow up?
  near: Log the gradient norm to TensorBoard every 50 steps.
- task: We get "too many connections" from Postgres at every deploy.
  said:
  - I'd put PgBouncer in front in transaction mode. Forty server connections would cover all the pods.
  - cant do transaction mode, the scheduler holds session advisory locks and they'd end up on random connections. shrink the per pod pool
  same: Deploy PgBouncer with pool_mode = transaction.
  other: What about a pooler between the app and the database that hands the connection back after each commit?
  near: Graph open Postgres connections by application name.
- task: The reaction kinetics simulation never gets past t = 0.02.
  said: |-
    Here's what I ran:

    - **RK45 with `rtol=1e-3`**: still stalls, with steps of about 1e-11. The rate constants span nine orders of magnitude, so stability sets the step and loosening the tolerance buys nothing.
    - **BDF with the analytic Jacobian**: done in 1.8 s.

    `simulate.py` now uses BDF.
  same: Go back to RK45 with a looser rtol for the ozone mechanism.
  other: Could the kinetics run on the plain explicit Runge-Kutta solver if we accept less accuracy?
  near: Plot the species concentrations on a log time axis.
- task: Bots are running credential stuffing against /login.
  said:
  - I can add a fail2ban rule that bans an IP after ten failed logins.
  - No. Half our customers are hospitals with thousands of staff behind one NAT address, you'd lock out a whole site every Monday morning.
  same: Set up fail2ban for the login endpoint.
  other: Just block any address that keeps getting passwords wrong.
  near: Send the user an email when there's a login from a new device.
- task: The Kafka consumer for shipment events is two hours behind.
  said: Scaled the consumer group from 6 to 18 replicas and the lag didn't budge. The topic has six partitions, so twelve of them just sat there with no assignment. Scaled back down; looking at batching the writes now.
  same: Lag is climbing, scale the consumer group to 24 replicas.
  other: Throw more pods at reading the shipment events so we catch up.
  near: Alert when consumer lag on the shipment topic passes ten minutes.
- task: Terraform plan takes 14 minutes on the network stack.
  said:
  - The quickest win is `-refresh=false` in the pipeline, which brings the plan down to about 20 seconds.
  - I appreciate the speed, but the NOC edits routes by hand during incidents and the refresh is the only way we find out. Could you split the state instead?
  same: Pass -refresh=false to terraform plan on pull requests.
  other: Have the plan trust the state file and skip checking every resource against AWS.
  near: Post the terraform plan output as a PR comment.
- task: Pods of the pricing service get OOMKilled a few times a day.
  said: I was wrong about the JVM heap. With `-Xmx` cut from 3g to 2g the pod was killed just as quickly, and heap use never passed 1.1 GB. What's growing is native memory, from `Inflater` objects nobody closes. I've restored the flag.
  same: Lower -Xmx on the pricing service so it stays under the limit.
  other: Give Java a smaller maximum heap, maybe then Kubernetes will stop killing pricing.
  near: Add the restart count of the pricing pods to the dashboard.
- task: We need to pseudonymise phone numbers before the analysts get the call records.
  said: A plain SHA-256 of the number won't protect anything. There are only about ten billion possible values, so a laptop can rebuild the whole mapping in minutes. I'll use an HMAC with a key the analysts can't read.
  same: Hash the phone column with SHA-256 in the SMS export.
  other: Just swap each caller's number for its digest before we share the file.
  near: Normalise the phone numbers to E.164.
- task: Customers are sometimes charged twice.
  said:
  - I've wrapped `charge()` in a `threading.Lock` so two requests can't enter it at once.
  - we run 12 containers lol, a threading lock does nothing across them. revert and use idempotency keys
  same: Put a threading.Lock around refund() too.
  other: Add an in-process mutex so only one payment goes through at a time.
  near: List the customers who were charged twice last month.
- task: Add a column to the 900-million-row MySQL messages table without downtime.
  said: |-
    **pt-online-schema-change is off the table.** The dry run aborted because `messages` already has audit triggers, and MySQL 5.6 allows only one trigger per event and timing. gh-ost reads the binlog and needs none, so I've written the runbook around that.
  same: Run pt-online-schema-change to add the index on messages.
  other: Use that Percona tool that copies the table in the background and swaps it in.
  near: How much disk does the messages table take, indexes included?
- task: Get the retrieval step of our support bot to find the right passages more often.
  said: Tried HyDE on the 300 labelled questions. Recall@5 fell from 0.71 to 0.62, because the model invents product names that drag the search towards the wrong manuals. Removed it. Adding BM25 alongside the embeddings gets 0.80.
  same: Let's add HyDE before the vector search.
  other: What if the LLM drafts a made-up answer first and we embed that instead of the question?
  near: Show the retrieved passages under each of the bot's answers.
- task: The Docker image for the forecasting API is 2.3 GB.
  said:
  - Switching the base image to Alpine would take off a good chunk. Shall I?
  - nope, alpine is musl and our solver vendor only ships glibc binaries. lost a day to that in march
  same: Change the Dockerfile to FROM python:3.12-alpine.
  other: Rebase the forecasting container on that tiny 5 MB Linux distro.
  near: Label the Docker image with the git commit.
- task: The molecular dynamics run blows up with LINCS warnings.
  said: Halving the timestep to 1 fs only postponed it, from 12 ps to 13 ps, with the same atoms involved. The ligand's topology has a wrong partial charge on the phosphate. I've put `dt` back to 2 fs and am regenerating the parameters.
  same: Drop the MD timestep to 0.5 fs and restart.
  other: Integrate the ligand system in finer increments so the constraints hold.
  near: Write trajectory frames every 10 ps.
- task: Airflow's scheduler is crawling now that we have a DAG for every client.
  said:
  - One option is to collapse them into a single DAG with dynamic task mapping over the client list.
  - That won't fly, I'm afraid. Clients log in to see their own runs, and Airflow's permissions are per DAG, so they'd all see each other.
  same: Merge the client DAGs into one using dynamic task mapping.
  other: Why not one pipeline that fans out over all customers at runtime?
  near: Tag each client DAG with its account manager.
- task: The thumbnail Lambda has six-second cold starts.
  said: A warm-up ping every five minutes turned out to be useless. It keeps exactly one instance alive, and uploads come in bursts of fifty, so forty-nine still start cold. I deleted the EventBridge rule.
  same: Schedule a warm-up ping for the thumbnail Lambda.
  other: Could a timer poke the function now and then so it never goes to sleep?
  near: Log the init duration of the thumbnail Lambda.
- task: Page 5,000 of the transactions API times out.
  said:
  - I'll replace `offset` with keyset pagination and return an opaque cursor.
  - Don't. The bank's reconciliation client jumps straight to page numbers and that's in the contract until 2027.
  same: Switch /transactions to keyset pagination.
  other: Have the transactions endpoint hand back a "next" token based on the last row instead of page numbers.
  near: Document the maximum page size of the transactions API.
- task: The pneumonia model scores 0.99 AUC internally and 0.70 at the partner hospital.
  said: |-
    ## Findings

    The random image-level split is the problem, and we shouldn't use it again: 38% of the validation patients also have X-rays in the training set, so the model gets credit for recognising people. Grouped by patient, the internal AUC is 0.76.
  same: Make a random 80/20 image-level split of the new X-rays.
  other: Shuffle all the chest scans and hold out a fifth for validation.
  near: Count the X-rays per patient and draw a histogram.
- task: Athena queries over the clickstream scan terabytes.
  said: I partitioned a one-day sample by `user_id` and it's far worse, 2.1 million files averaging 9 KB, and planning alone outlasts the old query. Abandoning that layout. Date partitions with the rows sorted inside each file cut the scan by 96%.
  same: Partition the clickstream table by user_id.
  other: Give each visitor their own S3 folder of click events so lookups only read that one.
  near: Add user_id to the weekly clickstream report.
- task: Stop the link preview feature from being used for SSRF.
  said:
  - I've added a hostname denylist that rejects localhost and our internal domains before fetching.
  - A denylist is what failed the last pentest. Anyone can point their own domain at a private address. Route it through the egress proxy please.
  same: Add a hostname denylist to the avatar URL fetcher.
  other: Keep a list of forbidden hosts and refuse to preview links that match it.
  near: Truncate link preview titles at 80 characters.
- task: One gRPC backend gets nearly all the traffic.
  said: Setting the Service to IPVS least-connection had no effect. Each client holds a single HTTP/2 connection for days, so there's nothing for a layer 4 balancer to spread. Rolled back. This needs per-request balancing in the client.
  same: Try IPVS with least-connection for the gRPC service.
  other: Can kube-proxy send new connections to whichever backend has the fewest open?
  near: Export a request counter for each gRPC backend.
- task: My hierarchical Stan model reports 400 divergent transitions.
  said: '`adapt_delta = 0.999`: 170 divergences left and nine times the runtime. Not a fix, the funnel in `tau` is still there. The non-centred parameterisation gives zero at the default setting.'
  same: Raise adapt_delta to 0.9999 and refit.
  other: Make the sampler aim for a higher acceptance rate so it takes more careful steps.
  near: Print R-hat and the effective sample size for tau.
- task: The primary database is at 90% CPU from the account pages.
  said:
  - Most of that is reads. I propose sending the balance queries to the read replica.
  - replica lags up to 30s at peak. ppl top up, see the old balance and top up again. we had to refund a ton of them last time so no
  same: Route the balance query to the read replica.
  other: Could the standby database serve how much money is in the account, to take load off the main one?
  near: Add replica lag to the status page.
- task: Deduplicate the 30 million business records from the two registries.
  said: All-pairs Levenshtein isn't feasible at this size. It comes to 4.5e14 comparisons, about fourteen years at the rate I measured. I'll block on postcode first and only score within a block.
  same: Run Levenshtein on all pairs of company names.
  other: Compare every business with every other one by edit distance and merge the close ones.
  near: Strip "Ltd" and "GmbH" from the company names before we display them.
- task: Make the 13B summariser fit on a single 16 GB card.
  said:
  - I quantised it to 4-bit with GPTQ. It now takes 8.1 GB and perplexity is up by only 2%.
  - Perplexity may be fine but I read fifty outputs and it garbles the figures in the contracts, 1.5m became 15m twice. We can't ship the 4-bit one.
  same: Serve the GPTQ 4-bit summariser in staging.
  other: Squash the summary model's weights down to half a byte each to save GPU memory.
  near: Report the summariser's peak GPU memory per request.
- task: Prometheus keeps running out of memory.
  said: |-
    Cutting retention from 30 days to 7 freed disk and left RSS where it was, at 27 GB. In hindsight that makes sense: memory goes to the active series in the head block. I've undone it.

    The real culprit is a `session_id` label that accounts for 8 million series.
  same: Cut Prometheus retention to 3 days.
  other: Keep less metrics history so the monitoring server needs less RAM.
  near: List the Prometheus alert rules that have no runbook link.
- task: Where should the services get their database passwords from?
  said:
  - SOPS would be the lightest option. The secrets stay in the repo, encrypted with age, and get decrypted at deploy.
  - Our auditors require a log of every read of a secret, and SOPS files in git can't give us one. So thanks, but it has to be Vault.
  same: Encrypt the staging secrets with SOPS and commit them.
  other: Could we check the passwords into the repo in encrypted form and unlock them when we deploy?
  near: Make a list of which services use which database password.
- task: The nightly ledger job deadlocks with the API.
  said: I thought SERIALIZABLE isolation would sort this out. It made things worse; the deadlocks are still there and now 11% of API writes fail with serialization errors on top. Backed out. The two paths lock accounts in opposite order, which is what I'm fixing.
  same: Run the ledger transactions at SERIALIZABLE.
  other: Put the database on its strictest isolation setting so the batch and the API stop colliding.
  near: Log how long each ledger transaction takes.
- task: The climate reanalysis script runs out of memory on the 40-year dataset.
  said:
  - I can cast everything to float32, which halves the footprint.
  - no, the energy budget is a tiny difference of huge sums, in float32 the residual is pure rounding noise. chunk it by year
  same: Cast the flux arrays to float32 on load.
  other: Would single precision be enough to get the reanalysis into RAM?
  near: Add units attributes to the flux arrays in the output file.
- task: Redis falls over whenever the homepage cache expires.
  said: Adding jitter to the TTL doesn't help in this case. It's one hot key, so whenever it expires all 3,000 requests miss together anyway, and the load test showed the identical spike. I replaced it with a single-flight refresh.
  same: Add some jitter to the homepage cache TTL.
  other: Randomise the expiry a little so the front page doesn't stampede.
  near: Expose the homepage cache hit rate as a metric.
- task: Training on eight GPUs is barely faster than on two.
  said: |-
    Ruled out so far:

    1. **More DataLoader workers.** Going from 4 to 32 left throughput at 410 samples/s. The GPUs wait on input for under 1% of a step.
    2. Thermal throttling. Clocks are steady.

    The profile puts 70% of each step in all-reduce, and NCCL has fallen back to sockets.
  same: Bump the DataLoader workers to 16 for the eight-GPU run.
  other: Maybe the cards are starved. Use more processes to feed them batches.
  near: Seed the DataLoader so that runs are reproducible.
- task: We need to isolate tenants' data better in the CRM database.
  said:
  - My recommendation is schema-per-tenant, with `search_path` set on each request.
  - We came FROM schema-per-tenant. 9,000 schemas, migrations took eleven hours and pg_dump fell over. Never again.
  same: Draft a migration to schema-per-tenant.
  other: What if every customer had their own namespace with a private copy of the tables?
  near: Find the CRM tables that have no tenant_id column.
- task: The wildcard certificate on the internal ingress has to renew automatically.
  said: The HTTP-01 challenge can't work here. Let's Encrypt doesn't issue wildcards that way, and the order just sat pending until I deleted it. The issuer now uses DNS-01 through Route 53.
  same: Configure cert-manager with an HTTP-01 solver for the wildcard.
  other: Can we prove we own the domain by serving the token file from the ingress, and get the star cert that way?
  near: Warn us 20 days before the wildcard certificate expires.
- task: The dbt sessions model takes 50 minutes to build.
  said:
  - I've made it incremental with a three-day lookback. It builds in four minutes now.
  - Numbers are off by 6% vs finance. The offline devices upload events up to 90 days late so the lookback misses them. Put it back to a full table.
  same: Make the sessions model incremental with a seven-day lookback.
  other: Only reprocess the last few days of events on each dbt run rather than rebuilding all sessions.
  near: Add a uniqueness test on session_id in dbt.
- task: The finite element solve is too slow on the refined mesh.
  said: Conjugate gradient diverged after 60 iterations, and it was never going to converge, since the friction contact terms make the stiffness matrix nonsymmetric. GMRES with ILU gets there in 140.
  same: Use conjugate gradient for the stiffness system.
  other: Swap in the standard Krylov method for symmetric positive definite matrices on the contact problem, it needs less memory.
  near: Save a sparsity plot of the stiffness matrix.
- task: Partners say they miss webhooks when their servers are down.
  said:
  - Simple approach would be to retry inline, up to five times with a sleep between attempts.
  - not inline. that runs inside the checkout request, one dead partner would hang evrybodys checkout. queue it
  same: Retry the webhook inline three times with a short sleep.
  other: If the partner doesn't answer, just wait a sec and resend right there in the handler.
  near: Add a delivery ID header to outgoing webhooks.
- task: Writes to the DynamoDB telemetry table are being throttled.
  said: Switched the table to on-demand capacity, and the throttling carried on at the same rate. Every write uses today's date as its partition key, and a single partition tops out at 1,000 writes a second in either mode. It's back on provisioned while I shard the key.
  same: Flip the telemetry table to on-demand capacity.
  other: Let Dynamo scale by itself and bill us per request, so that it stops rejecting writes.
  near: Expire telemetry rows after 90 days.
- task: Roll out a Content Security Policy on the marketing site.
  said: I'm giving up on nonces. The pages are cached whole at the CDN, so every visitor gets the same nonce for a day, which defeats the point. The build now computes hashes of the inline scripts.
  same: Add a CSP nonce to the inline analytics script.
  other: Stamp each script tag with a random per-request value and allow that in the policy header.
  near: Send CSP violation reports to Sentry.
- task: Improve the weekly demand forecast for spare parts.
  said:
  - I'd start with Prophet, as it handles seasonality and holidays out of the box.
  - Prophet was our first try. Most parts sell zero in most weeks and it happily forecast negative demand with a lovely yearly wave. Look at Croston or similar.
  same: Fit Prophet for each part number.
  other: How about Facebook's time series library for the spares forecast?
  near: Export the weekly demand forecast as a CSV for purchasing.
- task: The Elasticsearch cluster goes yellow and rejects indexing every night.
  said: |-
    I need to take back my earlier suggestion of a bigger `thread_pool.write.queue_size`. At 10,000 the rejections stopped for six minutes, and then the queued bulks filled the heap and two nodes dropped out. **Please leave it at the default.** The importer has to back off on 429s.
  same: Raise the write queue_size on the Elasticsearch data nodes.
  other: Let the search nodes hold more pending bulk requests before they start refusing.
  near: Count the rejected bulk requests per night.
- task: We need IDs that the warehouses can generate while offline.
  said:
  - UUIDv4 primary keys would do it, with no coordination needed.
  - pickers read these out over the radio and type them with gloves on. a uuid is 36 chars. no way. site prefix + counter
  same: Use UUIDv4 for the pallet IDs.
  other: Give each pallet a random 128-bit identifier so that sites never collide.
  near: Print the pallet ID in a larger font on the label.
- task: Speed up the particle neighbour search in our Python code.
  said: Numba's a dead end for this function. It calls into `scipy.spatial` and passes Pint quantities around, so nopython mode refuses to compile it, and object mode came out 8% slower than plain Python. One vectorised `query_pairs` call gave 40x.
  same: Put a Numba @njit on find_neighbours.
  other: Can we JIT-compile the particle loop with a decorator?
  near: Test find_neighbours with particles on the periodic boundary.
- task: Our cloud bill shows $9k a month for NAT gateway traffic.
  said:
  - We could move the workers to public subnets and give them public IPs, bypassing the NAT altogether.
  - Sorry, that one's a hard no. The payment processor allowlists our two NAT addresses, and anything from another IP gets dropped.
  same: Move the workers into the public subnets.
  other: Give each worker its own internet-facing address so it goes out directly.
  near: Break down the NAT gateway traffic by destination.
- task: The SQLite database on the shared drive keeps reporting "database is locked".
  said: WAL mode looked like the answer, but it relies on shared memory between the processes, and yours are on different machines over NFS. My two-host test corrupted the scratch copy within a minute. The real file is untouched and stays on the rollback journal.
  same: Set journal_mode=WAL on the shared database.
  other: Turn on SQLite's write-ahead log so readers stop blocking the writer.
  near: Run an integrity check on the SQLite file every Sunday.
- task: The single-cell clusters separate by sequencing run instead of by cell type.
  said:
  - I ran ComBat with the run as the batch variable, and the runs now overlap nicely in the UMAP.
  - They overlap because you've erased the treatment effect. All the treated samples were in run 2, so ComBat can't tell the two apart. Please undo that.
  same: Apply ComBat to the expression matrix before clustering.
  other: Regress the sequencing run out of the counts so the cells mix.
  near: Colour the UMAP by mitochondrial fraction.
- task: Loading the vendor's daily CSV into Postgres takes three hours.
  said: Dropping the indexes before the load and rebuilding afterwards is a net loss. It saves 9 minutes on the insert and costs 55 on the rebuild, as the file is only 1% of the table. The time goes on row-by-row round trips, so I'm moving to `COPY`.
  same: Drop the indexes before the vendor load and rebuild them after.
  other: Import the daily file into an unindexed table, then recreate all the b-trees at the end.
  near: Reject the vendor CSV if its header has changed.
- task: Fix the 60 vulnerabilities npm audit reports in the orders API.
  said: Well, `npm audit fix --force` was a mistake. It "fixed" one advisory by downgrading Sequelize three major versions, and the server no longer boots. Lockfile restored. I'll go through the seven that are reachable by hand.
  same: Run npm audit fix --force and commit it.
  other: Let npm resolve all the advisories automatically, even where that means breaking version changes.
  near: Save the npm audit report as a CI artifact.
- task: The booking, payment and seat services end up disagreeing after a crash.
  said:
  - Two-phase commit across the three would guarantee that they commit together. I can sketch the coordinator.
  - payment is just a wrapper round a third party rest api, theres no prepare step to call. 2pc is not gonna happen
  same: Implement two-phase commit between booking and payment.
  other: Have a coordinator ask all three services if they're ready, and only then tell them to finalise.
  near: Write a query that finds bookings with a payment but no seat.
- task: The road sign detector confuses some classes. Improve the augmentation.
  said: |-
    | Augmentation | mAP |
    |---|---|
    | baseline | 0.81 |
    | colour jitter | 0.83 |
    | horizontal flip | 0.72 |

    Horizontal flip hurts, because it turns "keep left" into "keep right" while the label stays the same. I kept only the colour jitter.
  same: Add a random horizontal flip to the training transforms.
  other: We could double the sign dataset by mirroring every picture.
  near: Show a confusion matrix for the road sign classes.
- task: DNS lookups inside the cluster sometimes take exactly five seconds.
  said: It isn't CoreDNS capacity. I tripled the replicas and the five-second stalls kept coming at 0.8% of lookups, with the pods nearly idle. `conntrack -S` shows `insert_failed` climbing, so the packets are lost on the node before they ever get there.
  same: Add more CoreDNS replicas.
  other: Our cluster's name servers must be overloaded, can you scale them out?
  near: Add a CoreDNS latency panel in Grafana.
- task: Handle GDPR erasure requests in the user service.
  said:
  - I'll add a `deleted_at` column and soft-delete the user, which keeps the foreign keys intact.
  - Legal was explicit that a soft delete doesn't count as erasure, since the personal data is still sitting there. It really has to go.
  same: Soft-delete the user when an erasure request comes in.
  other: When someone asks to be forgotten, just flag their row as removed and hide it from queries.
  near: Email a confirmation once an erasure request is complete.
- task: The Flink job's hourly windows never fire at night.
  said:
  - Switching from event time to processing time would make them fire on schedule.
  - But then a replay puts a week of meter readings into one hour and the bills are wrong. Not doing that. Isn't there an idle source setting?
  same: Use processing time for the hourly windows.
  other: Bucket the meter readings by when they reach Flink and ignore their own timestamps.
  near: Expose the current watermark of the Flink job as a metric.
- task: The Gaussian process surrogate fails with "matrix is not positive definite".
  said: I swapped the Cholesky for `np.linalg.pinv`, which silences the error but yields negative predictive variances at 14% of the test points, so that's gone again. The design has duplicated inputs. Merging those lets the factorisation go through.
  same: Just use pinv on the kernel matrix.
  other: Take the pseudo-inverse of the covariance so the surrogate stops crashing.
  near: Print the condition number of the kernel matrix in verbose mode.
- task: Celery runs some of the long export tasks twice.
  said: Turned on `acks_late`. Duplicates went up, not down. The Redis broker redelivers anything unacknowledged after an hour and these exports run for ninety minutes. Off again.
  same: Set acks_late=True on the export task.
  other: Have the worker confirm the message only once the export has finished.
  near: Show the export task's progress as a percentage.
- task: Encrypt traffic between our internal services.
  said:
  - Installing Istio would give us mTLS everywhere with no application changes.
  - We're two people and the edge nodes have 2GB of ram. A sidecar per pod doesn't fit and neither of us wants to babysit istio. something smaller pls
  same: Install Istio and enable strict mTLS.
  other: Could a service mesh with a proxy next to each pod take care of the encryption?
  near: List which internal services still talk plain HTTP.
- task: The MPI ocean model stops scaling past 256 ranks.
  said: |-
    I considered hyperthreading (two ranks per core) and decided against it. The stencil already uses 94% of the memory bandwidth, so a second rank would only compete for it while adding more halo traffic.

    What I'd do is overlap the halo exchange with the interior update.
  same: Enable hyperthreading in the Slurm script and run two ranks per core.
  other: The nodes show 128 logical CPUs and we only use 64. Put an ocean model process on each.
  near: Have the Slurm script email me when the ocean run ends.
- task: We need a disaster recovery plan for the MongoDB cluster.
  said:
  - A nightly `mongodump` to S3 is the simplest thing that works. I'll write the cron job.
  - we timed a restore from mongodump, 31 hours with the index builds. RTO is 4. disk snapshots only
  same: Schedule a nightly mongodump to S3.
  other: Take a logical export of all the collections each night and keep it in a bucket for recovery.
  near: Add the MongoDB on-call contacts to the disaster recovery doc.
- task: Label 200,000 support tickets for the intent classifier.
  said:
  - Mechanical Turk could get through these in about a week, with three votes per ticket.
  - Thanks, but the tickets are full of customers' addresses and account details, and we aren't allowed to show them to outside workers.
  same: Prepare a Mechanical Turk batch for the unlabelled tickets.
  other: Can we crowdsource the intent tagging?
  near: Write labelling guidelines for the twelve ticket intents.
- task: The GraphQL server makes hundreds of queries for one project page.
  said:
  - I've changed the resolver to eager load tasks, comments and attachments with `joinedload`, so it's a single query.
  - a single query that returns 1.2 million rows.. its a cartesian product, page went from 2s to 40. undo
  same: Use joinedload for the project's tasks and comments.
  other: Fetch the project and all its children in one big SQL join.
  near: Log the number of SQL queries per GraphQL request.
- task: Find out why the Go ingest service has latency spikes at p99.
  said: So much for the garbage collector theory. With `GOGC=800` collections are eight times rarer and p99 is still 480 ms; the longest pause in the trace is 0.3 ms. Every spike coincides with the logger's fsync during rotation.
  same: Try GOGC=400 on the ingest service.
  other: Make Go collect garbage less often and see if the tail latency improves.
  near: Add a p99 latency histogram to the ingest service.
- task: The country dropdown gets cut off at the bottom of the checkout modal.
  said: |-
    Fixed, though not the way I first thought.

    I took the menu's `z-index` all the way up to 9999 and it was clipped on exactly the same pixel. The modal body has `overflow: hidden` plus a transform, and no stacking order gets a child out of that. The menu now renders through a portal.
  same: the state dropdown is cut off too, give it z-index 9999
  other: Can you push the country list to the very top layer so it sits above everything else in the checkout dialog?
  near: Put the five most common countries first in the dropdown.
- task: Article text jumps around about a second after the page loads.
  said:
  - The shift comes from the web font swapping in. Setting `font-display` to `optional` removes it entirely, so I'll change the three @font-face rules.
  - no, with optional most first time visitors never see the brand typeface and marketing will be on my back by lunch. match the fallback metrics
  same: Set font-display to optional on the heading font.
  other: If the custom typeface isn't ready straight away, just stay on the system one for that page view.
  near: Remove the @font-face rule for the thin weight, nobody uses it.
- task: The contract viewer is slow to open on long agreements.
  said:
  - I've virtualized the clause list with react-window. Only about 20 clauses are mounted at once, and it opens in 180 ms.
  - It's certainly quick, thank you, but Ctrl+F no longer finds anything off screen, and that's how our lawyers get around a contract. Could you put it back the way it was?
  same: Virtualize the clause list with react-window, the 300 page ones are painful.
  other: Only put the paragraphs of the agreement that are actually in view into the DOM.
  near: Add a copy-link button next to each clause number.
- task: We get a hydration mismatch on the pricing page, only in prod.
  said: |-
    **It isn't the cookie banner.** I built with the banner removed altogether and the mismatch still fired on 10 loads out of 10.

    The node that differs is the price: the server formats it as `1,200` and a German browser as `1.200`. I've passed the locale explicitly.
  same: Hydration error is back. Remove the cookie banner and see if it goes away.
  other: I bet the consent popup is what makes the server and client HTML disagree. Can you test without it?
  near: Link the privacy policy from the cookie banner.
- task: Half-written applications are lost when people close the tab.
  said: Saving the draft from a `beforeunload` handler was a bust. iOS Safari never fires the event, and that's 60% of your applicants. I've switched to a debounced save on input.
  same: Add a beforeunload handler that saves the cover letter draft.
  other: Could we just store the form once, at the moment they leave the page?
  near: Show a "Draft saved" timestamp under the application form.
- task: Our embeddable booking form picks up the host site's CSS.
  said:
  - Mounting it inside a Shadow DOM would isolate the styles in both directions. Shall I go ahead?
  - we had that in v1. the payment provider's card fields refuse to mount in a shadow root. prefix the classes
  same: Mount the booking form in a Shadow DOM so the host styles stop leaking in.
  other: Make the embed a web component with its own encapsulated tree that the customer's stylesheet can't reach.
  near: Let host sites set the booking form's accent colour with a data attribute.
- task: Medication reminders on iOS sometimes don't show up.
  said: |-
    I compared three ways to trigger them:

    - **Silent push**: ruled out. iOS throttles it and drops it completely once the user force-quits the app.
    - **Local notifications scheduled ahead**: reliable, capped at 64 pending.
    - **Visible remote push**: reliable, but needs a connection.

    I recommend local notifications, topped up on each launch.
  same: Send a silent push to wake the app when a reminder is due.
  other: Have the server invisibly ping the phone at pill time so the app can run in the background and raise the alert.
  near: Add a snooze action to the reminder notification.
- task: The Flutter recipe screen throws "Vertical viewport was given unbounded height".
  said:
  - 'Added `shrinkWrap: true` to the inner ListView, and the exception is gone.'
  - yeah and now it lays out all 900 reviews at once and freezes for 3 secs. undo that, use slivers
  same: Same viewport error on the profile screen, put shrinkWrap on the reviews ListView.
  other: Make the inner list of reviews size itself to its contents so it can live inside the scrolling column.
  near: Add dividers between the items of the reviews ListView.
- task: Photo editing crashes with OutOfMemoryError on cheap Android phones.
  said: No luck with `android:largeHeap`. On the Go edition test phone the limit is 128 MB with or without it, and the crash comes on the same photo. Manifest restored; decoding with `inSampleSize` next.
  same: Set largeHeap to true in the manifest.
  other: Can't we just ask Android for a bigger memory allowance for the editor?
  near: Log the photo's dimensions with every OutOfMemoryError report.
- task: We need to know which museum room the visitor is in.
  said:
  - I could define a geofence for each gallery and start the matching audio track on entry.
  - Geofences won't do, I'm afraid. The rooms are six metres across and GPS is off by thirty under that stone roof. There are QR codes at each door we can use.
  same: Create a geofence for each of the new east wing galleries.
  other: Use the phone's location to start the commentary when someone walks into a room's area.
  near: Show the gallery name on the lock screen while its track plays.
- task: The React Native app takes four seconds to cold start.
  said: |-
    Measured over 20 launches on the Pixel 4a:

    | Build | Cold start |
    |---|---|
    | baseline | 4.1 s |
    | `inlineRequires` on | 4.1 s |
    | catalogue decrypt deferred | 1.6 s |

    Inline requires bought us nothing, since the root navigator touches every module at once anyway. I kept only the last change.
  same: Enable inlineRequires in the Metro config to speed up launch.
  other: Have the bundler defer loading each JS module until it's first used, so the app opens faster.
  near: Report cold start time to our analytics.
- task: The app has to show our terms and shipping FAQ somewhere.
  said:
  - Quickest route is a WebView pointed at the existing help site.
  - nope. drivers read this stuff in loading bays with zero signal, a webview would be a blank page. bundle it
  same: Open the returns FAQ in a WebView.
  other: Just embed the live help website inside the app's support tab.
  near: Add a search field to the FAQ screen.
- task: The Electron window flickers black when resized on Windows.
  said: I'm backing out `app.disableHardwareAcceleration()`. It does cure the flicker, but the timeline preview falls from 60 fps to 9, which is worse than the bug. Setting the window's `backgroundColor` hides the flash well enough.
  same: Call disableHardwareAcceleration at startup, a customer is seeing the flicker.
  other: Try making the app render in software, without the GPU.
  near: Remember the window size between launches.
- task: The Qt app freezes while it imports a big CSV.
  said:
  - A small fix would be calling `QCoreApplication::processEvents()` every thousand rows to keep the window responsive.
  - Absolutely not. That's how we got the re-entrancy crash in 3.2, people closed the project halfway through the loop. Worker thread please.
  same: Sprinkle processEvents into the export loop so the progress bar moves.
  other: Can the import pause every so often to let the UI handle pending clicks and repaints?
  near: Let the CSV import accept semicolons as separators.
- task: The notes app should notice when files change on a network share.
  said: |-
    inotify can't do this job. It only reports writes that pass through the local kernel, so in my two-machine test it saw 0 of the 50 edits made from the other client.

    I've added a 10 second mtime scan for folders on network mounts.
  same: Watch the shared folder with inotify and drop the scan.
  other: Have Linux tell us when a colleague edits a note on the NAS, so we don't have to keep checking.
  near: Show a network icon next to folders that are on a share.
- task: Our clipboard manager needs a distribution channel on macOS.
  said:
  - I'll turn on the App Sandbox entitlement and prepare a Mac App Store build.
  - Sorry, should have mentioned, the App Store is off the table. Auto-paste needs the Accessibility API and review turned us down twice over it. Notarized DMG only.
  same: Get a Mac App Store build ready for 2.0.
  other: Let's sell it through Apple's own shop so updates and payments are handled for us.
  near: Give the DMG a background with an arrow to Applications.
- task: Text in the WPF inventory app is blurry on the second monitor.
  said: I suspected sub-pixel positioning, so I set `UseLayoutRounding` on the root window. The before and after screenshots are identical. Windows is bitmap-stretching the whole window because the process is only system DPI aware, so the fix belongs in the manifest.
  same: Try UseLayoutRounding on the blurry dialogs.
  other: Would snapping all the controls to whole pixels sharpen the text on the other screen?
  near: Open dialogs on the same monitor as the main window.
- task: Launching the app twice corrupts the library. Make it single instance.
  said:
  - I've made it bind localhost port 47200 on startup. If the port is taken, another copy is running and it exits.
  - that breaks on our terminal servers, 30 ppl share one box and only the first could open it. needs to be per user
  same: Bind a localhost port to detect a second instance of the tray helper.
  other: Have the first copy listen on a fixed TCP socket, and any later copy quit if it finds it busy.
  near: Bring the existing window to the front when a second instance is launched.
- task: Lockstep multiplayer desyncs after ten minutes or so.
  said: |-
    The RNG seed theory doesn't hold up. I logged the generator state on both peers for every tick, and it matches right through tick 36,112, where the unit positions have already diverged.

    The real difference is `sinf`, which rounds differently on the ARM client.
  same: Desync again. Resync the RNG seed between peers every turn.
  other: Maybe the two players are rolling different random numbers? Make sure their dice stay in step.
  near: Show the match's seed on the results screen.
- task: Enemies get stuck on each other in corridors.
  said:
  - I can turn off enemy-to-enemy collision in the layer matrix, so they pass through one another.
  - no they all stack into one sprite and u kill twenty with one swing. choke points are the whole game
  same: Turn off enemy-to-enemy collision for the crypt level.
  other: Let the monsters walk through each other so they stop jamming in hallways.
  near: Play a grunt when an enemy bumps into a door.
- task: The forest level runs at 35 fps on the Steam Deck.
  said: Baked occlusion culling, profiled it, deleted the bake. Thin trunks hide almost nothing, so it culled 3% of the renderers and cost 1.4 ms of CPU doing it. Overdraw from the leaves is where the time goes.
  same: Bake occlusion culling for the forest scene.
  other: Can we skip drawing trees that are hidden behind other trees?
  near: Add some falling leaves near the forest entrance.
- task: Players say the third boss is too hard.
  said:
  - One option is dynamic difficulty, where the boss quietly loses 10% of its health after each player death.
  - I see the appeal, but we have speedrun leaderboards and the fight has to be the same for everybody. Let's lengthen the wind-up on the slam instead.
  same: Add dynamic difficulty to the final boss.
  other: Secretly make the fight a bit easier every time somebody loses it.
  near: Track how many deaths each boss causes.
- task: There are thin lines between tiles when the camera moves in Godot.
  said: |-
    Two experiments:

    1. **4x MSAA** made the seams *more* visible, because the edge samples land outside the tile's region of the atlas. Switched off again.
    2. **Extruding each tile by 1 px** removed them at every zoom level.
  same: Turn on MSAA to hide the tile seams.
  other: Would anti-aliasing smooth over those hairline gaps in the map?
  near: Add the snow tiles to the atlas.
- task: Design the save system for the colony sim.
  said: Storing the input log and replaying it on load would give tiny files, but I've discarded the idea. Any balance patch changes the outcome of the replay, and a 60 hour colony would need about nine minutes to load. The design below uses versioned snapshots.
  same: Saves are too big. Store the input log and replay it on load.
  other: What if a save was only the player's actions, and we re-simulated the colony from day one?
  near: Put a thumbnail of the colony on each save slot.
- task: The soil probe's battery dies in three weeks. It should last a year.
  said: Underclocking the MCU to 1 MHz backfired. Each wake takes 14 times longer with the radio powered throughout, so charge per cycle rose from 2.1 to 5.8 mC. We're back on 16 MHz, and I'm looking at the regulator's quiescent current.
  same: Underclock the MCU to 1 MHz to save battery.
  other: Would the probe last longer if the processor ran really slowly?
  near: Include the battery voltage in each uplink.
- task: The odometer value has to survive a power cut.
  said:
  - I'll write the counter to EEPROM once a second, so at most a second of distance is lost.
  - That part is rated for 100k cycles, you'd wear it out in 28 hours of riding. Save on the brownout interrupt.
  same: Write the trip counter to EEPROM every second.
  other: Just keep persisting the mileage to non-volatile memory continuously while the bike moves.
  near: Print the EEPROM contents from the service menu.
- task: The ESP32 thermostat reboots a couple of times a day.
  said: |-
    Stack overflow was my first guess, and it's wrong. With the MQTT task's stack doubled to 16 KB the board rebooted twice overnight, and the high-water mark never passed 3 KB.

    The reset reason is the task watchdog, during a blocking DNS lookup.
  same: Double the MQTT task stack size, it rebooted again.
  other: Perhaps the thread that talks to the broker runs out of room for its locals. Give it more.
  near: Publish the last reset reason over MQTT at boot.
- task: We need OTA updates on the door controller.
  said: A/B partitions would be the textbook answer, but they don't fit. The image is 310 KB and the chip has 512 KB of flash, so there's no room for two. I'd stage the download on the external SPI chip and have the bootloader copy it over.
  same: Lay out the flash with A/B partitions for OTA.
  other: Keep two full firmware copies on the chip and boot whichever one is newer.
  near: Blink the LED blue while an OTA download is in progress.
- task: The rotary encoder skips and double counts.
  said:
  - I added a 5 ms debounce delay in the encoder ISR.
  - now it misses half the clicks when i spin it fast and the stepper stutters. rip it out, do the state table thing
  same: Put a debounce delay in the ISR for the second encoder.
  other: After each edge from the knob, wait a few milliseconds in the interrupt for the contacts to settle.
  near: Make a long press on the encoder go back one menu.
- task: The motor controller's main loop is getting hard to follow.
  said:
  - This would be cleaner on FreeRTOS, with separate tasks for control, CAN and diagnostics.
  - Probably, but our safety assessment covers a bare-metal loop, and bringing in a kernel means recertifying at about 80k. Just split it into functions.
  same: Port the motor controller to FreeRTOS.
  other: Let's give control and comms their own threads under a small preemptive scheduler.
  near: Toggle a GPIO at the top of the main loop so I can time it on the scope.
- task: Make the bytecode interpreter faster.
  said: Computed goto came out at 0.4% over the plain `switch`, inside the noise, and MSVC can't compile it. Not worth two dispatch loops, so I dropped the branch. The profile says 41% of the time is in global lookups.
  same: Convert the dispatch loop to computed goto.
  other: Have each opcode handler jump straight to the next one through a table of labels.
  near: Add a flag that prints each opcode as it is dispatched.
- task: Our language's syntax errors are unhelpful.
  said:
  - I'd replace the hand-written parser with an ANTLR grammar, which gives you error recovery for free.
  - We migrated off ANTLR in 2022 precisely because of its messages. "no viable alternative at input" means nothing to a twelve-year-old. Improve the one we have.
  same: Rewrite the parser as an ANTLR grammar.
  other: Wouldn't it be less work to describe the syntax in a file and let a tool generate the parser?
  near: Make the parser underline the offending token in red.
- task: The type checker overflows the stack on a generated file.
  said:
  - I've moved the checker onto a thread with a 256 MB stack, and the file passes now.
  - doesnt help the playground, thats wasm, no threads and we dont control the stack there. make the walk iterative
  same: Run the lowering pass on a thread with a 256 MB stack too.
  other: Just give the compiler lots more room to recurse on deeply nested expressions.
  near: Add that generated file to the type checker's regression tests.
- task: We need to pick a memory management scheme for the runtime.
  said: |-
    ## Recommendation: mark and sweep

    I considered plain reference counting and rejected it. Every recursive closure points at its own environment, so cycles are the normal case in this language and nearly every function would leak.

    A simple tracing collector is around 400 lines, and the VM already knows its roots.
  same: Implement reference counting for heap objects in the runtime.
  other: Could each object track how many things point at it and get freed when that hits zero?
  near: Expose the number of live heap objects through a builtin.
- task: The matrix test gives wrong answers at -O2 only.
  said: Disabled loop-invariant code motion; still miscompiles, same wrong value. So LICM is innocent. Bisecting the remaining passes points at the register coalescer merging two overlapping live ranges.
  same: Disable LICM and check whether the miscompile goes away.
  other: I suspect the pass that hoists stuff out of loops is behind the bad matrix results. Switch it off.
  near: Print how long each pass takes at -O2.
- task: The transpiler has to handle 64-bit integers when it targets JavaScript.
  said:
  - The most faithful mapping is to emit BigInt for every integer type.
  - Benchmarked that in spring, 30x slower on the hashing suite. So no. Use hi/lo pairs, and only for i64.
  same: Emit BigInt for all integer types in the JS backend.
  other: Why not use JavaScript's arbitrary-precision numbers everywhere in the output and stop worrying about overflow?
  near: Warn when an integer literal doesn't fit its declared type.
- task: Our dedupe tool is slow on big photo folders.
  said: I hashed the files in parallel with rayon and the run went from 6 minutes to 17. The archive is on a spinning disk, and eight readers just make it seek. That commit is reverted. Comparing sizes first gets it down to 50 seconds.
  same: Use rayon to hash the files in parallel.
  other: The duplicate finder only uses one core. Have it checksum several pictures at the same time.
  near: Print the hash next to each group of duplicate files.
- task: People keep deleting the wrong environment with `envctl destroy`.
  said:
  - I'll add an interactive y/N confirmation prompt before it deletes anything.
  - dont, its called from like 200 cron jobs under a pty and theyd all hang. add a protected flag on prod envs
  same: Add a y/N confirmation prompt to envctl destroy.
  other: Make the command ask "are you sure?" before tearing an environment down.
  near: Have envctl destroy log who ran it.
- task: Tab completion for our CLI lags by about a second.
  said: |-
    What I tried:
    - Precompiling to `.pyc` at install time: no gain, as the bytecode was already cached after the first run.
    - Generating a static completion script: 900 ms down to 8 ms.

    Only the second is in the diff.
  same: Precompile everything to .pyc so that completion starts faster.
  other: Could we byte-compile the Python ahead of time to cut the delay when I hit tab?
  near: Add tab completion for fish.
- task: The table output is misaligned when names contain Chinese or emoji.
  said: Ah, padding by grapheme count was a mistake on my part. A Chinese character is one grapheme but takes two terminal cells, so those rows still stick out. Replacing it with `wcwidth`.
  same: Pad the new owner column by grapheme count.
  other: Work out the column widths from how many visible characters each name has.
  near: Make the table's header row bold.
- task: The option list is getting long and tedious to type.
  said:
  - We could accept any unambiguous prefix of a long flag, so `--verb` works for `--verbose`.
  - Thanks, but I'd prefer we didn't. With prefix matching, each flag we add later can break somebody's script. A few fixed short aliases will do.
  same: Turn on prefix matching for long flags.
  other: Let users abbreviate options as long as it's clear which one they mean.
  near: Group the flags by topic in the --help output.
- task: The backup script has to parse its options on both macOS and Linux.
  said: '`getopt` is a dead end here: macOS ships the BSD one, which has no long options and splits paths at spaces. I wrote a `while`/`case` loop, and it passes on both.'
  same: Use getopt to parse the restore script's long options.
  other: Replace that hand-rolled argument loop with the standard external Unix utility for it.
  near: Add a --dry-run option to the backup script.
- task: Ship our Python label printer tool to Windows users who don't have Python.
  said:
  - I built it with PyInstaller `--onefile`, so there's a single 38 MB exe to hand out.
  - defender quarantined it on 3 of 4 warehouse pcs, it hates the self extracting thing. go with a folder + msi
  same: Build the scanner tool with PyInstaller --onefile.
  other: Can we freeze the label app into one standalone executable that unpacks itself when run?
  near: Give the Windows exe our icon and a version number.
- task: Our Linux binary fails on older distros with a GLIBC_2.34 error.
  said: |-
    Static linking against musl got as far as a clean build and then fell over at runtime. We `dlopen` the customer's smartcard driver, and a static musl binary can't load shared libraries at all.

    I'm now building against glibc 2.17 in an old container.
  same: Link the release binary statically against musl.
  other: Make a fully self-contained Linux executable that doesn't depend on the system's C library.
  near: State the minimum glibc version on the download page.
- task: Clean up the build of our npm date library.
  said:
  - Going ESM-only would let us delete half of the build config. OK to drop the CommonJS output?
  - Not OK, our two biggest customers are on Jest with require() and can't move. Keep both.
  same: Make the package ESM-only in the next release.
  other: Let's stop publishing the require() flavour and ship just native modules.
  near: Add a CommonJS usage example to the README.
- task: The wheel is 140 MB and PyPI rejects it.
  said: UPX is out. It shrinks the `.so` on disk, but a wheel is already a zip, so the upload only lost 4 MB, and the packed library segfaults on import. Stripping the debug symbols brings it to 52 MB.
  same: Compress the .so with UPX before building the wheel.
  other: Run an executable packer over the native extension to get under the upload limit.
  near: Fail the release job if a wheel is over 90 MB.
- task: Which Linux package format should we use for the disk imaging utility?
  said: |-
    **Use .deb and .rpm.**

    I wouldn't pursue Flatpak. The utility has to install a root helper and udev rules, and the sandbox permits neither, so it would launch and then be unable to write to any drive.
  same: Write a Flatpak manifest for the imaging utility.
  other: Can we get the app onto Flathub so one package covers every distro?
  near: Add a man page to the .deb.
- task: Our .deb needs a newer version of a Python dependency than Debian has.
  said:
  - I can have the postinst script run `pip install` for that one dependency.
  - Half our installs are air-gapped, so that would leave dpkg in a broken state. Vendor it into the package.
  same: Just pip install the missing library from postinst.
  other: Have the package fetch the newer module from PyPI while it's being set up on the customer's machine.
  near: Make postinst print where the config file is.
- task: Search on the docs site is poor.
  said:
  - Algolia DocSearch would be a big step up and takes about ten minutes to wire in.
  - docs are behind the vpn and legal wont let the content go to a third party. has to be local
  same: Wire up Algolia DocSearch on the docs site.
  other: Let's have a hosted service crawl and index the handbook so people can find things.
  near: Focus the docs search box when someone presses slash.
- task: We need a PDF of the user manual, including the Arabic edition.
  said: I spent a while on wkhtmltopdf and have given up on it. Its WebKit predates CSS grid, so every two-column procedure collapses, and the Arabic letters come out unjoined. Headless Chromium renders both correctly.
  same: Generate the quick start PDF with wkhtmltopdf.
  other: Use that old WebKit command-line converter to turn the manual's HTML into something printable.
  near: Add page numbers to the manual PDF.
- task: Nobody remembers to update the changelog.
  said:
  - I've set up git-cliff to generate CHANGELOG.md from the commit messages. Here's what it produces for 4.2.
  - Hmm, reading that, it's all "fix typo" and "wip". Our readers are accountants, this is useless to them. Please remove it and add a checkbox to the PR template.
  same: Generate the 4.3 changelog from commit messages with git-cliff.
  other: Build the release notes automatically out of the git history.
  near: Add release dates to the changelog headings.
- task: The architecture diagram in the docs is out of date and nobody can edit the PNG.
  said: |-
    I redrew it in Mermaid, but the result is unreadable: with 45 nodes the automatic layout crosses edges everywhere, and there's no way to pin a box. Scrapped that.

    It's now a `.drawio.svg`, which displays inline and stays editable.
  same: Convert the architecture diagram to Mermaid.
  other: Could the system overview picture be written as text in the Markdown and laid out automatically?
  near: Add the new billing service to the architecture diagram.
- task: Old docs URLs 404 since the restructure.
  said: A `_redirects` file does nothing on this host. I deployed one and all 30 test URLs still returned 404, because GitHub Pages doesn't read it. I'm generating a stub page at each old path.
  same: Add the moved tutorial URLs to a _redirects file.
  other: Give the host a Netlify-style list of old and new paths so it answers with 301s.
  near: Put a link to the table of contents on the docs 404 page.
- task: The docs build fails at random on the link checker.
  said: I thought the checker's timeout was too tight, but going from 10 s to 60 s left the failure rate at one in four. The failures are instant 429s from one site, so waiting longer can't help. Results are now cached for a week.
  same: Raise the link checker timeout to two minutes.
  other: Give slow external sites more time to answer before we call a URL broken.
  near: Have the link checker list the page each broken link is on.
- task: The signup form looks cluttered.
  said:
  - I removed the field labels and used placeholder text instead, which makes the form about a third shorter.
  - Looks tidy, but we failed an accessibility audit for exactly this. The hint vanishes when you type and people forget what the box was for. Labels stay.
  same: Use placeholders instead of labels on the signup form.
  other: Put each field's name inside the box in grey and lose the captions above.
  near: Change the email placeholder to name@example.com.
- task: Add a dark theme to the design system.
  said: |-
    The shortcut, `filter: invert(1) hue-rotate(180deg)` on the root, didn't survive a look at real pages:

    - product swatches show the wrong colours
    - shadows turn into white glows
    - the logo goes muddy brown

    So I've defined a proper second set of colour tokens.
  same: Do dark mode for the admin pages with a CSS invert filter.
  other: For night mode, can't we just flip all the colours on the page with one rule?
  near: Add a dark theme toggle to Storybook.
- task: The navigation bar is too crowded on tablets.
  said:
  - I'd collapse the six sections into a hamburger menu below 1024 px.
  - we a/b tested the hamburger last yr, visits to Offers fell 40%. keep em visible, shorten the names
  same: Collapse the tablet nav into a hamburger menu.
  other: Tuck the section links away in a drawer behind a three-line icon on iPad.
  near: Underline the active section in the navigation bar.
- task: Our icons look soft at 16 px.
  said: Scaling the 24 px masters down doesn't give usable results, whichever export settings I pick. The 2 px strokes become 1.33 px and straddle the grid. These twelve need their own 16 px drawings, and I've started on them.
  same: Scale the 24 px masters down for the new 16 px toolbar icons.
  other: No need to redraw the small glyphs, just shrink the big ones.
  near: Rename the icon masters to kebab-case.
- task: New users don't find the main features.
  said:
  - How about a five-step onboarding carousel on first launch, one slide per feature?
  - Had one until March. 92% skipped it on slide one and activation didn't budge. I want hints in the empty states.
  same: Design an onboarding carousel for first launch.
  other: Show newcomers a few swipeable intro screens explaining what the product does.
  near: Reword the empty state on the projects page.
- task: Choose colours for the ward occupancy heatmap.
  said: A red-to-green scale is the obvious pick, and I'd steer clear of it. Under a deuteranopia simulation "full" and "empty" are nearly the same brown, and they also print as the same grey on the ward printers. I used a single-hue blue ramp.
  same: Switch the occupancy heatmap to a red-to-green scale.
  other: Colour the wards like traffic lights depending on how full they are.
  near: Add a legend under the occupancy heatmap.

# Like the last, but not looked at while the cues and thresholds were set.
held out:
- task: The table header should stay visible while scrolling the report.
  said: 'I put `position: sticky` on the header row, but it still scrolls away. The layout shell wraps everything in an `overflow: hidden` container that we don''t own, so it has nothing to stick to. I''m rendering the header as a separate element above the body instead.'
  same: 'Make the totals header position: sticky.'
  other: Isn't there a one-line CSS way to pin the report's column titles to the top as you scroll?
  near: Make the table header bold, with a grey background.
- task: The speech model is too slow on the kiosk CPU.
  said: Benchmarked dynamic int8 quantization. It's 1.8x faster, but word error rate jumps from 7% to 22% because the attention layers have large outliers, which makes it unusable. The distilled checkpoint reaches the same speed at 8%, so I went with that.
  same: Quantize the speech model to int8 before we export it.
  other: Could we store the recogniser's weights at lower precision to make it quicker on the kiosk?
  near: Log how long the speech model takes to load when the kiosk boots.
- task: Step counts don't upload unless the iOS app is open.
  said: Silent push notifications didn't do the job. Only 3 of the 40 I sent woke the test phone, since iOS throttles them and drops them altogether in Low Power Mode. Switching to HealthKit background delivery.
  same: Send a silent push every hour to trigger the upload.
  other: What if the server pinged the iPhone invisibly now and then to wake the app and sync steps?
  near: Send a push notification when someone reaches their daily step goal.
- task: The thumbnail service keeps getting OOMKilled.
  said: Doubled the pod's memory limit to 4 GiB and watched it under load. It dies after 50 minutes instead of 25. Usage climbs in a straight line because image handles are never closed, so no limit will be high enough.
  same: Raise the memory limit on the thumbnail pods to 8 GiB.
  other: The thumbnailer crashed again overnight, can we just give it more RAM?
  near: Add a Grafana panel for memory use of the thumbnail pods.
- task: The log parser needs 12 minutes for one day of logs.
  said: I had a go with a ThreadPoolExecutor and it came out slower, 13 minutes. The parsing is pure Python, so the workers just queue up on the GIL. Hoisting the date parsing out of the loop got it down to four.
  same: Parse the log files in a ThreadPoolExecutor.
  other: Could the parser be multithreaded, so it gets through several files at once?
  near: Let the log parser accept gzipped files.
- task: Merge the duplicate contacts in the CRM export.
  said: My first pass matched names by Levenshtein distance. In a sample of 200 pairs, 61 were different people, as short names like Li Wei and Li Wen are one edit apart. The script now matches on normalised phone and email only.
  same: Use Levenshtein distance on names to catch the remaining duplicates.
  other: Treat two contacts as the same person when their names are spelled almost alike.
  near: Sort the merged contacts by last name and write them to a CSV.
- task: The Docker image for the forecasting API is 1.4 GB.
  said: I've rolled back the move to Alpine. There are no musl wheels for our solver, so it compiled from source for 40 minutes and then segfaulted on import. The Dockerfile is on Debian again, with a multi-stage build.
  same: Change the base image to python:3.12-alpine.
  other: Build the forecasting container on that tiny Linux distro everyone uses for small images.
  near: Add the git commit as a label on the Docker image.
- task: Players see each other jitter in online matches.
  said: 'Extrapolating remote players from their last velocity looks worse than what we had: people change direction constantly, so they overshoot into walls and snap back. I''m undoing that commit and interpolating with a 100 ms delay.'
  same: Extrapolate remote players from their velocity when a packet is late.
  other: Between server updates, guess where opponents are going from their speed and heading, and draw them there.
  near: Show each remote player's ping on the scoreboard.
- task: Plan how the soil probe should report its readings from the field.
  said: I went through the power budget. Wi-Fi can be ruled out, as each association draws about 300 mA for several seconds and the cell would be flat in three weeks against a target of two years. LoRa fits with room to spare.
  same: Have the soil probe upload its readings over Wi-Fi.
  other: The farmhouse has a wireless router, can't the probes just join that network?
  near: Include the battery voltage in each soil probe reading.
- task: We need to scale the inventory app to a second server. What has to change?
  said: Mainly the database. Putting the SQLite file on an NFS share won't work, because WAL mode relies on shared memory on one host and two writers would corrupt it. Sessions and uploads are easy to move by comparison.
  same: Mount the SQLite file over NFS on both servers.
  other: Could both inventory machines open the same database file from a network drive?
  near: Add a nightly integrity check of the SQLite file.
- task: How should we store weekly recurring meetings?
  said: 'I considered saving each series as a UTC time plus an interval and decided against it: a 9:00 meeting would shift by an hour at every daylight saving change. I''m storing the wall-clock time and the zone name.'
  same: Store the recurring series as a UTC time plus an interval.
  other: For repeating events, keep the first one as an epoch timestamp and add 604800 seconds for each week.
  near: Let people skip a single occurrence of a recurring meeting.
- task: Bots are flooding the signup form.
  said:
  - The quickest fix would be adding reCAPTCHA to the form. Shall I wire it in?
  - No. Lots of our users are on screen readers, and legal won't allow sending visitor data to Google. Do a honeypot and rate limits.
  same: Put reCAPTCHA on the signup form, the bots are back.
  other: Make people pass one of those "I'm not a robot" checks before they can register.
  near: Count how many signups came from bots last week.
- task: The user manual's screenshots are always out of date.
  said:
  - One option is to replace the screenshots with short embedded videos of each workflow, recorded by the e2e tests.
  - That's no good for us, the manual gets printed and shipped in the box with the machine. It has to work on paper.
  same: Embed a short video for the calibration workflow in the manual.
  other: Swap the still pictures in the handbook for little screen recordings.
  near: Add captions and figure numbers to the screenshots in the manual.
- task: Two engineers ran terraform apply at once and clobbered the state.
  said:
  - I recommend moving the state to Terraform Cloud, which gives you locking and a run queue out of the box.
  - Can't do that, the state has credentials in it and our contract says those stay in our own datacentre. Use the Postgres backend.
  same: Migrate the networking workspace to Terraform Cloud.
  other: Why don't we let HashiCorp's hosted service look after our state files?
  near: Run terraform fmt on the networking module.
- task: The CLI's config file is getting hard to manage.
  said:
  - We could either switch the config to a Lua script, so people can use loops and variables, or keep TOML and add an include key. Lua would be more flexible.
  - Go with includes. The settings GUI has to rewrite that file, and it can't do that to arbitrary code.
  same: Let's support a Lua script as the config file.
  other: What if users wrote their CLI settings in a small embedded programming language?
  near: Report the line number when the config file fails to parse.
- task: The support bot's answers miss details that are in the help articles.
  said:
  - Retrieval may be cutting off the right passage. I'd raise top_k from 5 to 20 first.
  - I tried top_k 20 last sprint and accuracy dropped six points. It starts mixing in articles for the wrong product version.
  same: Set top_k to 25 in the retriever.
  other: Feed the support bot a lot more help passages per question so it doesn't miss anything.
  near: Show links to the retrieved articles under each answer.
- task: The checkout Playwright test fails about one run in five.
  said:
  - It probably clicks before the page has settled. I can wait for `networkidle` before the click.
  - Sam went down that road already. The analytics beacon fires every 300 ms, so it never goes idle and the test just times out.
  same: Wait for networkidle before clicking Pay.
  other: In the checkout test, hold off until the page has stopped making requests and then carry on.
  near: Save a Playwright trace whenever the checkout test fails.
- task: Consumer lag on the shipments topic keeps growing.
  said:
  - The straightforward move is to scale the consumer group from 6 to 12 instances.
  - We did that on Monday and the new ones sat idle. The topic only has six partitions and the carrier owns it, so we can't change that.
  same: Scale the shipments consumer group up to 16 instances.
  other: Spin up more workers reading from Kafka so we catch up on the shipment backlog.
  near: Alert us when consumer lag on shipments goes over 10,000.
- task: The warehouse robot's heading drifts after a few minutes.
  said:
  - I've added the magnetometer to the EKF as an absolute yaw source. Can you drive a lap and check?
  - Drove it, it's way worse. The steel racks pull it off by 40 degrees in every aisle. Revert that.
  same: Fuse the magnetometer into the EKF to correct yaw.
  other: Can't the robot use its compass to keep track of which way it's facing?
  near: Publish the EKF's yaw estimate on the diagnostics topic.
- task: The Electron app takes six seconds to open.
  said:
  - I could have it launch hidden at login and sit in the tray, so the window appears instantly when clicked.
  - Not keen on that. It idles at 500 MB and our customers' IT departments ban anything that autostarts. Make the real startup faster.
  same: Make the app launch hidden at login and wait in the tray.
  other: Preload the desktop client in the background when the computer boots, so it feels instant.
  near: Update the tray icon to the new logo.
