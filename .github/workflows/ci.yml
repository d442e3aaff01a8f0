# Runs each script in .ci/lanes as a job, through .ci/run, as a developer does.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  lanes:
    runs-on: ubuntu-24.04
    outputs:
      names: ${{ steps.list.outputs.names }}
    steps:
      - uses: actions/checkout@v4
      - id: list
        working-directory: .ci/lanes
        run: echo "names=$(jq -cn '$ARGS.positional' --args -- *)" >>"$GITHUB_OUTPUT"

  lane:
    name: ${{ matrix.lane }}
    needs: lanes
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        lane: ${{ fromJSON(needs.lanes.outputs.names) }}
    container:
      # The lanes install Debian packages; only nvcc comes with an image.
      image: ${{ matrix.lane == 'cuda' && 'nvidia/cuda:13.0.1-devel-ubuntu24.04' || 'debian:12' }}
      # mmdebstrap and bubblewrap make namespaces and mounts.
      options: --privileged
    steps:
      - name: Install git
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - name: Run the lane
        env:
          LANE: ${{ matrix.lane }}
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          .ci/run "$LANE"
