---
name: factlint
description: Check an Ansible collection's facts and check mode, and annotate what is wrong.

inputs:
  working-directory:
    description: The collection or project to check.
    default: .
  since:
    description: >-
      Report only what is new since this revision, which needs a checkout with `fetch-depth: 0`.
      On a pull request the default is its base branch. An empty value checks everything.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  args:
    description: More arguments for `factlint check`, separated by spaces.
    default: ""

runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.toml Cargo.lock src rules -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"

    - name: Restore the binary
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/factlint
        key: factlint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    - name: Build the binary
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # Away from the checked repository, whose own Cargo config must not apply.
      working-directory: ${{ runner.temp }}
      run: |
        rustup toolchain install stable --profile minimal --no-self-update
        cargo +stable install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/factlint"

    # Saved now, since a job that finds something fails and would save nothing at its end.
    - name: Save the binary
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/factlint
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        ARGS: ${{ inputs.args }}
      run: |
        read -r -d '' -a args <<< "$ARGS" || true
        "$RUNNER_TEMP/factlint/bin/factlint" check --format github ${SINCE:+"--since=$SINCE"} "${args[@]}"
