- id: placement-lint
  name: placement-lint
  description: Checks the staged files, with the rest of the repository as context.
  entry: placement-lint check --context .
  language: python
  # `types: [yaml]` would miss JSON, templates, scripts and a file named Kustomization.
  files: (?i)\.(ya?ml|json|tf|tofu|tfvars|hcl|(tf|go)?tm?pl|(j|lib)sonnet|j2|jinja2?|(ba)?sh|mk)$|(^|/)(Kustomization|Makefile)$
  # Every run reads the whole context, so one run is faster than a batch for each core.
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: placement-lint-repo
  name: placement-lint (whole repository)
  description: Checks the whole repository, whatever is staged.
  entry: placement-lint check
  language: python
  pass_filenames: false
  # Otherwise a commit that only deletes files runs no hook.
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: placement-lint-changes
  name: placement-lint (what this commit changes)
  description: Reports only what the commit introduces, so old findings need no baseline.
  entry: placement-lint check --since HEAD --tracked-only
  language: python
  pass_filenames: false
  always_run: true
  # By the time of a push, the change is already part of HEAD.
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
