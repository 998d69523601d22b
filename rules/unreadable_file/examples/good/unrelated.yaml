# This file is broken, but has nothing to do with where pods run.
site_name: Runbooks
nav: [index.md, on-call.md
