name: placement-lint
description: Finds Kubernetes placement mistakes in a GitOps repository, with no cluster.
branding: {icon: map-pin, color: blue}

inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  nodes:
    description: Files or folders to take the nodes from, one on each line, in place of the tree's.
  var-files:
    description: The var files of the Terraform root module, one on each line, weakest first.
  workspace:
    description: The workspace of the Terraform root module.
  config:
    description: The config file. By default, the nearest .placement-lint.yaml.
  baseline:
    description: A file of accepted findings, from --write-baseline.
  since:
    description: Report only what is new since the merge base with this revision.
  cluster:
    description: Check only this cluster.
  render:
    description: Whether to run kustomize and helm. One of auto, never and always.
    default: auto
  download-hosts:
    description: >-
      The hosts that remote charts and bases may be downloaded from, as `placement-lint download
      --dry-run` lists them. By default, nothing is downloaded.
  download-mirrors:
    description: Where to get some URLs from instead, as FROM=TO, one on each line.
  fail-on:
    description: The lowest severity that fails the step. One of error, warning, note and never.
    default: warning
  fail-on-gaps:
    description: Whether to fail the step when something that bears on placement was not judged.
    default: "false"
  min-severity:
    description: The lowest severity shown. One of error, warning and note.
    default: warning
  sarif-file:
    description: Where to write the SARIF report. By default, outside the workspace.
  html-file:
    description: Where to write the HTML report. By default, none is written.
  upload-sarif:
    description: Whether to upload to code scanning, which needs the security-events permission.
    default: "false"
  working-directory:
    description: The folder to run in. Every other path is relative to it.
    default: .

outputs:
  errors:
    description: The number of errors.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of warnings, hidden ones included.
    value: ${{ steps.check.outputs.warnings }}
  notes:
    description: The number of notes, hidden ones included.
    value: ${{ steps.check.outputs.notes }}
  gaps:
    description: The number of things that bear on placement and were not judged.
    value: ${{ steps.check.outputs.gaps }}
  sarif-file:
    description: The absolute path of the SARIF report.
    value: ${{ steps.check.outputs.sarif-file }}

# Inputs reach the scripts as variables: written into `run`, they would be shell code.
# `-I` keeps Python from importing anything from the repository that is being checked.
# In a container job that Python is not where it was built, and finds libpython only through
# LD_LIBRARY_PATH, which `update-environment: false` leaves unset.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.11"
        update-environment: false

    - id: install
      name: Install placement-lint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        if [[ $PYTHON == */bin/* ]]; then
          export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi
        "${PYTHON:-python3}" -I "$GITHUB_ACTION_PATH/action/install.py"

    - id: cache
      name: Choose the cache
      if: inputs.download-hosts != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
      run: '"$PYTHON" -I "$GITHUB_ACTION_PATH/action/check.py" cache'

    # Only the downloads are kept. Stored results can hold the repository's secrets.
    - id: restore
      if: inputs.download-hosts != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.cache.outputs.folder }}/downloads
        key: ${{ steps.cache.outputs.prefix }}
        restore-keys: ${{ steps.cache.outputs.prefix }}

    - id: download
      name: Download charts and bases
      if: inputs.download-hosts != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_VAR_FILES: ${{ inputs.var-files }}
        INPUT_WORKSPACE: ${{ inputs.workspace }}
        INPUT_DOWNLOAD_HOSTS: ${{ inputs.download-hosts }}
        INPUT_DOWNLOAD_MIRRORS: ${{ inputs.download-mirrors }}
        INPUT_CACHE_DIR: ${{ steps.cache.outputs.folder }}
        PREFIX: ${{ steps.cache.outputs.prefix }}
        RESTORED: ${{ steps.restore.outputs.cache-matched-key }}
      run: '"$PYTHON" -I "$GITHUB_ACTION_PATH/action/check.py" download'

    - if: steps.download.outputs.key != ''
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.cache.outputs.folder }}/downloads
        key: ${{ steps.download.outputs.key }}

    - id: check
      name: Check placement
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_NODES: ${{ inputs.nodes }}
        INPUT_VAR_FILES: ${{ inputs.var-files }}
        INPUT_WORKSPACE: ${{ inputs.workspace }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_CLUSTER: ${{ inputs.cluster }}
        INPUT_CACHE_DIR: ${{ steps.cache.outputs.folder }}
        INPUT_RENDER: ${{ inputs.render }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FAIL_ON_GAPS: ${{ inputs.fail-on-gaps }}
        INPUT_MIN_SEVERITY: ${{ inputs.min-severity }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_HTML_FILE: ${{ inputs.html-file }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
      run: '"$PYTHON" -I "$GITHUB_ACTION_PATH/action/check.py"'

    - name: Upload SARIF
      if: inputs.upload-sarif == 'true'
      uses: github/codeql-action/upload-sarif@v4
      # The verdict does not depend on a token, which Dependabot's pushes lack.
      continue-on-error: true
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ steps.check.outputs.category }}
        checkout_path: ${{ steps.check.outputs.checkout }}

    - name: Fail on findings or gaps
      shell: bash
      env:
        STATUS: ${{ steps.check.outputs.status }}
      run: exit "$STATUS"
