name: Upgrade charts
on:
  schedule:
    - cron: "0 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read
concurrency: upgrade
jobs:
  upgrade:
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
      # For charts from an oci:// registry.
      - uses: imjasonh/setup-crane@v0.4
      - run: npm ci
      - name: Open a pull request for each upgrade
        env:
          GH_TOKEN: ${{ secrets.FLEET_TOKEN }}
        run: |
          git config user.name fleetc
          git config user.email fleetc@users.noreply.github.com
          failed=0
          npm exec --no -- fleetc outdated --format json > "$RUNNER_TEMP/outdated.json" || failed=1
          newer='[.charts[] | select(any(.versions[]; .sameMajor != null and .sameMajor != .version)) | .app] | unique[]'
          for app in $(jq -r "$newer" "$RUNNER_TEMP/outdated.json"); do
            git switch --force-create "upgrade/$app" "$GITHUB_SHA"
            npm exec --no -- fleetc upgrade "$app" --format markdown > "$RUNNER_TEMP/body.md" || { failed=1; continue; }
            # dist/ is rendered after the merge, so that the pull request cannot conflict in it.
            git restore -- dist && git clean -fdq -- dist
            git add --all
            git commit --message "Upgrade $app"
            git push --force origin "upgrade/$app"
            if [ -z "$(gh pr list --head "upgrade/$app" --json number --jq '.[].number')" ]; then
              gh pr create --head "upgrade/$app" --title "Upgrade $app" --body-file "$RUNNER_TEMP/body.md"
            else
              gh pr edit "upgrade/$app" --body-file "$RUNNER_TEMP/body.md"
            fi
          done
          exit "$failed"
