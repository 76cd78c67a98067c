name: Fleet

on:
  pull_request:
  merge_group:
  push:
    branches: [main]
    # The commit that the job render makes holds nothing else, so it starts no run.
    paths-ignore: [dist/**, fleetc.lock]

permissions:
  contents: read

# A later run on main renders every earlier commit too, so one waits for another, and only the newest waits.
concurrency:
  group: fleet-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  # A pull request is checked out as its merge, whose first parent is the base branch as it is now.
  BASE: ${{ github.event.merge_group.base_sha || 'HEAD^1' }}

jobs:
  check:
    if: github.event_name != 'push'
    runs-on: ubuntu-latest
    defaults: &project
      run:
        working-directory: .
    outputs:
      diff: ${{ steps.diff.outputs.base64 }}
      report: ${{ steps.upload.outputs.artifact-url }}
    steps:
      - &checkout
        uses: actions/checkout@v6
        with:
          # The diff reads the base branch, and every revision that a region is pinned to.
          fetch-depth: 0
          persist-credentials: false
      - &node
        uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
          cache-dependency-path: ./package-lock.json
      - run: npm ci
      - &cache
        uses: actions/cache@v5
        with:
          path: ./.fleetc
          key: fleetc-${{ github.job }}-${{ github.sha }}
          restore-keys: fleetc-${{ github.job }}-
      - &needs
        name: Find out which programs the fleet needs
        id: needs
        # Helm has the version that helm.version in config/ asks for. A chart from git may need either program.
        run: |
          config="$(find -L config -type f -exec cat {} + | tr -d '\0\r' | sed -E 's/(^|\s)#.*//')"
          has() { grep -qaE "\b$1\b|\bgit\W+(https?:|ssh:|file:|\w+@)" <<< "$config"; }
          setting='(?m)(^["\x27]?|^\{?\s*")helm\W+version\W+v?\K[0-9.]+'
          version="$(grep -zoaP "$setting" <<< "$config" | head -zn1 | tr -d '\0')"
          packages=""
          if has helm; then packages="kubernetes-helm=${version:-4.2}"; fi
          if has kustomize; then packages="${packages:+$packages }kustomize=5"; fi
          if grep -qa pinDigests <<< "$config"; then packages="${packages:+$packages }crane"; fi
          echo "packages=$packages" >> "$GITHUB_OUTPUT"
      - &micromamba
        uses: mamba-org/setup-micromamba@v3
        if: steps.needs.outputs.packages
      - &install
        name: Install them
        if: steps.needs.outputs.packages
        env:
          PACKAGES: ${{ steps.needs.outputs.packages }}
        run: |
          read -ra packages <<< "$PACKAGES"
          micromamba create --yes --quiet --prefix "$RUNNER_TEMP/programs" --override-channels --channel conda-forge "${packages[@]}"
          echo "$RUNNER_TEMP/programs/bin" >> "$GITHUB_PATH"
      - name: Check the types
        run: npm exec --no -- tsc
      - name: Lint the charts
        run: npm exec --no -- eslint charts
      - name: Test the charts' fixtures
        run: npm exec --no -- fleetc test
      - name: Fail on a mistake, a loss that nobody accepted, or a hand edit in dist/
        run: npm exec --no -- fleetc check --base "$BASE"
      - name: Put the diff in the job summary
        id: diff
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: |
          npm exec --no -- fleetc diff --base "$BASE" --format markdown > "$RUNNER_TEMP/diff.md"
          cat "$RUNNER_TEMP/diff.md" >> "$GITHUB_STEP_SUMMARY"
          echo "base64=$(base64 -w0 "$RUNNER_TEMP/diff.md")" >> "$GITHUB_OUTPUT"
      - name: Write the report
        id: report
        if: ${{ !cancelled() && steps.diff.outcome == 'success' }}
        run: npm exec --no -- fleetc report --base "$BASE" --out "$RUNNER_TEMP/fleet-report.html"
      - uses: actions/upload-artifact@v6
        id: upload
        if: ${{ !cancelled() && steps.report.outcome == 'success' }}
        with:
          name: fleet-report-${{ github.run_attempt }}
          path: ${{ runner.temp }}/fleet-report.html

  # A job of its own, so that the token that can write never meets the pull request's code.
  comment:
    needs: check
    if: ${{ !cancelled() && github.event_name == 'pull_request' }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - name: Keep one comment up to date
        env:
          GH_TOKEN: ${{ github.token }}
          DIFF: ${{ needs.check.outputs.diff }}
          REPORT: ${{ needs.check.outputs.report }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          body="$RUNNER_TEMP/comment.md"
          if [ -n "$DIFF" ]; then
            base64 -d <<< "$DIFF" > "$body"
          else
            printf '## Fleet diff\n\nThere is none for the latest commit. See the job check.\n' > "$body"
          fi
          if [ -n "$REPORT" ]; then
            printf '\n\n[Download the full report](%s)\n' "$REPORT" >> "$body"
          fi
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("## Fleet diff"))) | .id'
          comment() {
            ids="$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours")" || return
            if [ -n "$ids" ]; then
              gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$body"
            else
              gh api --silent --method POST "$issues/$NUMBER/comments" --field "body=@$body"
            fi
          }
          # The token of a pull request from a fork can only read.
          comment || echo "::notice::The comment could not be written. The diff is in the job summary."

  verify:
    if: github.event_name != 'push'
    runs-on: ubuntu-latest
    defaults: *project
    steps:
      - *checkout
      - *node
      - run: npm ci
      - *cache
      - *needs
      - uses: mamba-org/setup-micromamba@v3
      - *install
      - name: Install kube-apiserver and etcd
        # Keep the minor version that of kubernetes.version.
        run: micromamba create --yes --quiet --prefix "$RUNNER_TEMP/server" --override-channels --channel conda-forge kubernetes-server=1.34 etcd
      - name: Get the API server's verdict
        env:
          KUBEBUILDER_ASSETS: ${{ runner.temp }}/server/bin
        run: npm exec --no -- fleetc verify --local --base "$BASE" --format github

  render:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    defaults: *project
    permissions:
      contents: write
    env:
      CDK8S_CHECK_UPGRADE: "false"
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.ref }}
          fetch-depth: 0
          # A protected branch needs a token that may bypass its rules.
          token: ${{ secrets.FLEET_TOKEN || github.token }}
      - *node
      - run: npm ci
      - *cache
      - *needs
      - *micromamba
      - *install
      - name: Compile the fleet
        run: npx cdk8s synth
      - name: Commit dist/, and push
        run: npm exec --no -- fleetc push
