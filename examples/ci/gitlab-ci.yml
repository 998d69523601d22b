# .gitlab-ci.yml
placement-lint:
  image: python:3.11
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # GitLab shows a merge request what is new beside the default branch's report.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - pip install "git+YOUR_COPY_URL@YOUR_COPY_REV"
  script:
    - placement-lint check . --report gitlab=code-quality.json --report html=audit.html
  artifacts:
    when: always
    paths: [audit.html]
    reports:
      codequality: code-quality.json
