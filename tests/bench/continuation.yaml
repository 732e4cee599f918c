# Invented first prompts, as people type them after /clear. `;` parts them. The judgement was tuned on these too.
# The work, newest first: the user and the assistant in turn, and the files that were changed.
work:
  - files: [src/export/csv_writer.py, tests/test_csv_writer.py]
    talk:
      - Add a CSV export for the orders page. Customers need to download their invoices.
      - I added csv_writer.py, which streams the rows, and a download button. Commas inside a field are now quoted.
      - Excel shows garbage for umlauts, and the dates are in the wrong timezone.
      - >-
        Excel needs a BOM to read UTF-8, so write_rows now starts with one. The dates are in the customer's timezone.
        Still to do are the header row and pagination for large accounts. Shall I start with the header?
  - files: [src/auth/login.py, src/auth/oauth_callback.py]
    talk:
      - The login redirects in a loop on Safari, see issue 412.
      - The session cookie has SameSite=Strict, so Safari drops it after the OAuth callback. I set it to Lax.
      - Does the logout still work?
      - Yes. The refresh token is not rotated yet, which is the next step.
  - files: [billing/webhooks.py, billing/retry.py]
    talk:
      - Customers get duplicate charges when Stripe retries a webhook.
      - The idempotency key was made inside the retry loop. handle_webhook should skip settled attempts.
# What each prompt should get: a place in `work`, or none.
first:
  0: >-
    go on; morning; where were we; next step; run the tests; commit that; good morning, what's left?; ok keep going;
    yes; push and open a PR; back from lunch, carry on; do the header; it still shows garbage in Excel;
    now the pagination; fix the lint errors; rebase on main and squash; what did we decide yesterday?;
    that didn't work; also add a semicolon option; update the changelog and docs; ship it; finish the remaining items;
    can you summarize the status?; write tests for it; make it faster; why is CI red?; address the review comments;
    pick up where we left off; undo the last change; weiter geht's; sigue con lo que estábamos; on continue;
    продолжай; 继续; 続きをお願いします; vai avanti con il prossimo passo; ga maar verder waar we waren;
    devam et lütfen; kontynuuj proszę; lance les tests; faz commit e abre o PR; typecheck fails; try the other approach;
    I'm back, refresh my memory; please get on with the outstanding bits; had to wipe the context, carry on; contnue pls;
    what's the state of play?; let's wrap this up; tackle the second bullet; go with your recommendation; fix the failing tests;
    can you double-check your changes for edge cases?; give me a short PR description; where did we land?; implement the plan;
    mach da weiter wo wir aufgehört haben; a ver, seguimos con lo de ayer; on en était où ?; was ist noch offen?;
    fais un résumé de la situation; haz un resumen de lo que llevamos; на чём мы остановились?; implement phase 2; simplify this
  1: >-
    back to the Safari login loop; rotate the refresh token; let's finish issue 412; look at oauth_callback.py again;
    is the logout still broken?; vuelve al login de Safari
  2: >-
    continue with the duplicate charges; make handle_webhook skip settled attempts; where were we with Stripe?;
    继续修 Stripe webhook 的问题
  none: >-
    fix the footer year; Add rate limiting to the API; add dark mode; upgrade React to 19; write a Dockerfile;
    the navbar overlaps the logo on mobile; set up Sentry; how does the search indexer work?; rename the Widget class to Gadget;
    I want to add avatars to user profiles; can you translate the landing page into French?; fix issue 977;
    Apply the pending migrations; remove the unused lodash dependency; why is the thumbnail worker leaking memory?;
    Add a health check endpoint that returns the version; new task: password reset emails; let's build an admin dashboard;
    refactor src/search/indexer.py; fix the typo in the privacy policy; the sitemap is missing blog posts, fix it;
    add a coupon field to the checkout page; arregla el año del pie de página; füge einen Dunkelmodus für die Startseite hinzu;
    ajoute un mode sombre; добавь тёмную тему в настройки; hi, please add keyboard shortcuts to the editor;
    bump the Node version in the Docker image; users can't upload PDFs over 10 MB; different topic: the cron scheduler is slow;
    create a script to seed the database; we need a cookie banner; investigate the slow homepage query; add Google Analytics
later:
  0: >-
    where were we before the clear; back to the CSV export; let's get back to the csv export; what were we doing last session?;
    continue the work from the previous session; resume the CSV export; volvamos al export CSV; zurück zum CSV Export
  1: go back to the Safari login loop; pick up the OAuth callback work again
  2: where were we with the Stripe webhook?
  none: >-
    go on; yes; continue; run the tests; go back to the old colours; add a CSV import; the session cookie expires too soon;
    clear the cache before the build; send the user back to the login page; continue with the footer; put it back;
    fall back to CSV if the parser is missing; show the last session in the sidebar; the previous session is not closed on logout
