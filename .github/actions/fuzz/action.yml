name: dissent
description: Fuzz a C or Go compiler, keep the findings between runs, and file the new ones as issues
inputs:
  subject:
    description: The compilers to test, one command a line. Empty takes them from dissent.toml
    default: ""
  minutes:
    description: How long to fuzz
    default: "10"
  publish:
    description: Whether to file new findings. The job then needs to write issues and contents
    default: "false"
  issue-per-finding:
    description: Open one issue a finding, in place of comments on one issue a week
    default: "false"
  arguments:
    description: More arguments for dissent fuzz, one a line
    default: ""
  name:
    description: Tells the store of this job from those of the other jobs
    default: default
  merge:
    description: Do not fuzz; join the stores that earlier jobs of this run left
    default: "false"
  token:
    description: Reaches only the step that publishes
    default: ${{ github.token }}
outputs:
  findings:
    description: The folder of the store
    value: ${{ steps.prepare.outputs.findings }}
runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/step.sh" prepare
    - uses: actions/cache@v5
      with:
        path: ${{ steps.prepare.outputs.program }}
        key: dissent-program-${{ runner.os }}-${{ runner.arch }}-${{ steps.prepare.outputs.digest }}
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/step.sh" install

    - if: inputs.merge != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.findings }}
        key: dissent-store/${{ inputs.name }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: dissent-store/${{ inputs.name }}/
    - if: inputs.merge != 'true'
      shell: bash
      env:
        INPUT_SUBJECT: ${{ inputs.subject }}
        INPUT_MINUTES: ${{ inputs.minutes }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: bash "$GITHUB_ACTION_PATH/step.sh" fuzz
    - if: ${{ !cancelled() && inputs.merge != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.findings }}
        key: dissent-store/${{ inputs.name }}/${{ github.run_id }}-${{ github.run_attempt }}

    - if: inputs.merge == 'true'
      uses: actions/download-artifact@v7
      with:
        pattern: dissent-store-*
        path: ${{ steps.prepare.outputs.stores }}
    - if: inputs.merge == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/step.sh" merge

    - if: ${{ !cancelled() }}
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/step.sh" report
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v6
      with:
        name: dissent-${{ inputs.merge == 'true' && 'merged' || 'store' }}-${{ inputs.name }}
        path: ${{ steps.prepare.outputs.findings }}
        include-hidden-files: true
        overwrite: true
        retention-days: 14
    - if: ${{ !cancelled() && inputs.publish == 'true' }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_ISSUE_PER_FINDING: ${{ inputs.issue-per-finding }}
      run: bash "$GITHUB_ACTION_PATH/step.sh" publish
