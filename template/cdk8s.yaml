language: typescript
app: npm exec --no -- fleetc synth
# cdk8s erases this folder before each run. fleetc publishes to dist/ itself, and only when the run succeeds.
output: .cdk8s
