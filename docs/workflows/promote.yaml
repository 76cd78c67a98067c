name: Promote
on:
  schedule:
    - cron: "0 8-16 * * 1-4"
  workflow_dispatch:
permissions:
  contents: read
concurrency: promote
jobs:
  promote:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          token: ${{ secrets.FLEET_TOKEN }}
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: azure/setup-helm@v5
        with:
          version: v3.19.0
      - run: npm ci
      - name: Open a pull request for the next wave
        env:
          GH_TOKEN: ${{ secrets.FLEET_TOKEN }}
          FLEET_KUBECONFIG: ${{ secrets.FLEET_KUBECONFIG }}
        run: |
          printf '%s\n' "$FLEET_KUBECONFIG" > "$RUNNER_TEMP/kubeconfig"
          # The last commit that changed what clusters deploy. A commit that only moves a pin is none.
          release="$(git log -1 --first-parent --format=%H -- dist/apps dist/clusters dist/values dist/helm dist/crds dist/sync)"
          npm exec --no -- fleetc promote "$release" --if-healthy --kubeconfig "$RUNNER_TEMP/kubeconfig" \
            --format markdown > "$RUNNER_TEMP/body.md"
          if git diff --quiet; then exit 0; fi
          git config user.name fleetc
          git config user.email fleetc@users.noreply.github.com
          git switch --force-create promote
          # dist/ is rendered after the merge, so that the pull request cannot conflict in it.
          git restore -- dist && git clean -fdq -- dist
          git add --all
          git commit --message "Promote ${release:0:12}"
          git push --force origin promote
          if [ -z "$(gh pr list --head promote --json number --jq '.[].number')" ]; then
            gh pr create --head promote --title "Promote the next wave" --body-file "$RUNNER_TEMP/body.md"
          else
            gh pr edit promote --body-file "$RUNNER_TEMP/body.md"
          fi
