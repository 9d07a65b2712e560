# Copy to .github/workflows/rerun.yml on the default branch, and put `rerun: {workflow: rerun.yml}` in the
# rules. Edit the two variables below and the steps Build and Run. Add the secret NIGHTLYBOT_UPLOAD_TOKEN.
#
# Inputs are read from the event file. Written as an expression, one could inject shell text, and as a
# step's `env`, the job id would be printed in the log.
name: Rerun
run-name: Rerun at ${{ inputs.commit }}

on:
  workflow_dispatch:
    inputs:
      job: {description: The bot's id for this job, type: string, required: true}
      commit: {description: The full SHA to test, type: string, required: true}
      cases: {description: "A JSON list of suite, name and config", type: string, required: true}

env:
  SERVER: https://bot.example
  NIGHTLY: inductor-cpu

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  # Runs the commit's code, so it gets no secret.
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: read
    steps:
      - name: Read the inputs
        run: |
          jq -r '"::add-mask::" + (.inputs.job | gsub("\\s"; ""))' "$GITHUB_EVENT_PATH"
          mkdir -p "$RUNNER_TEMP/answer/results"
          jq -r .inputs.cases "$GITHUB_EVENT_PATH" > "$RUNNER_TEMP/cases.json"
          echo "the commit could not be checked out" > "$RUNNER_TEMP/answer/error.txt"

      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - name: Check out the commit
        run: |
          refuse() { echo "$1" | tee "$RUNNER_TEMP/answer/error.txt"; exit 1; }
          commit=$(jq -r .inputs.commit "$GITHUB_EVENT_PATH")
          [[ $commit =~ ^[0-9a-f]{40}$ ]] || refuse "the commit is not a full SHA"
          # To test forks, replace this check with `git fetch origin "$commit"`. Their code can then
          # write to the default branch's Actions cache, and do anything on a self-hosted machine.
          [[ -n $(git for-each-ref --count=1 --contains "$commit" refs/remotes/origin) ]] ||
            refuse "$commit is on none of the repository's own branches, and the workflow does not allow forks"
          git checkout --quiet --detach "$commit"

      - name: Build
        run: |
          echo "the build did not finish" > "$RUNNER_TEMP/answer/error.txt"
          if ! ./ci/build.sh 2>&1 | tee "$RUNNER_TEMP/build.log"; then
            cause=$(grep -a -i -m 1 -E 'error( [A-Z0-9]+)?:' "$RUNNER_TEMP/build.log" || tail -n 1 "$RUNNER_TEMP/build.log")
            echo "the build failed: $cause" > "$RUNNER_TEMP/answer/error.txt"
            exit 1
          fi

      # Write result files in any format that the bot reads. They are the verdict, whatever the exit status.
      - name: Run
        run: |
          echo "the run left no results that the bot can read" > "$RUNNER_TEMP/answer/error.txt"
          ./ci/run-cases.sh "$RUNNER_TEMP/cases.json" "$RUNNER_TEMP/answer/results"

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: answer
          path: ${{ runner.temp }}/answer
          retention-days: 1
          overwrite: true

  # Holds the token, on a fresh machine, and runs nothing from the commit.
  answer:
    needs: test
    if: always()
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v4
        continue-on-error: true
        with:
          name: answer
          path: answer

      - name: Answer
        env:
          TOKEN: ${{ secrets.NIGHTLYBOT_UPLOAD_TOKEN }}
        run: |
          job=$(jq -r '.inputs.job | gsub("\\s"; "")' "$GITHUB_EVENT_PATH")
          echo "::add-mask::$job"
          commit=$(jq -r .inputs.commit "$GITHUB_EVENT_PATH")
          url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
          send() {
            curl --silent --show-error --fail-with-body --retry 8 --retry-connrefused \
              --header "Authorization: Bearer $TOKEN" "$@" "$SERVER/webhooks/nightly"
          }

          if [[ -d answer/results ]] && tar czf results.tar.gz -C answer results &&
            send --data-binary @results.tar.gz --url-query "job=$job" --url-query "commit=$commit" \
              --url-query "repo=$GITHUB_REPOSITORY" --url-query "nightly=$NIGHTLY" --url-query "url=$url"; then
            exit 0
          fi

          error=$(head -c 1000 answer/error.txt || true)
          jq -n --arg repo "$GITHUB_REPOSITORY" --arg nightly "$NIGHTLY" --arg job "$job" --arg commit "$commit" \
            --arg url "$url" --arg error "${error:-the test job did not finish}" \
            '$ARGS.named + {date: (now | todate), results: []}' > error.json
          send --header "Content-Type: application/json" --data-binary @error.json
