process work {
    executor 'pbspro'
    cpus 2
    memory '200 MB'
    time '10m'
    array params.array

    input:
    val copy

    output:
    stdout

    script:
    params.command
}

// The usual retry, which needs the status that the task's wrapper records.
process outgrow {
    executor 'pbspro'
    memory { task.attempt == 1 ? '50 MB' : '500 MB' }
    errorStrategy { task.exitStatus in 130..145 ? 'retry' : 'terminate' }

    input:
    val copy

    output:
    stdout

    script:
    """
    python3 -c 'import time; held = b"x" * 200_000_000; time.sleep(${task.attempt == 1 ? 600 : 0})'
    echo attempt ${task.attempt}
    """
}

workflow {
    copies = Channel.of(1..params.copies)
    (params.command == 'outgrow' ? outgrow(copies) : work(copies)).view { "output: $it" }
}
