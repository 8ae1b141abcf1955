package org.partita.commands.relay;

import io.vertx.core.buffer.Buffer;

/** The types of frame that the relay and the agent exchange, as in relay.h. Numbers are four bytes in network order. */
enum FrameType {
    // From the relay.
    /** See {@link StartFrame}. */
    START('S'),
    REPLY('R'),
    /** A reply to a request that failed. The payload is the system's error message. */
    FAILED('F'),
    /** One byte: the signal's number. */
    SIGNAL('G'),
    /** The payload is empty. The agent echoes the frame to show that it is not frozen. */
    PING('P'),

    // To the relay.
    STDOUT('1'),
    STDERR('2'),
    /** Reads stdin. The reply is the next bytes, and is empty at the end. */
    STDIN('0'),
    /** The payload is the maximum number of bytes to read, then a path. The reply is the bytes. */
    READ_FILE('r'),
    /** The payload is a path, a NUL and the content. The reply is empty. */
    WRITE_FILE('w'),
    /** The payload is a path. The reply is one byte. */
    IS_DIRECTORY('d'),
    /** The reply is four numbers: whether stdin and stdout are terminals, the columns and the rows. */
    TERMINAL('t'),
    /** Turns raw mode on (1) or off (0). */
    RAW('m'),
    /** Sets the signals to catch. In the payload's number, bit N stands for signal N. */
    CATCH('g'),
    /** The payload is the timeout in seconds for reconnecting to an agent, then the command's state. */
    CHECKPOINT('k'),
    /** The command is about to change something, so it cannot be run again without a checkpoint. */
    CHANGING('h'),
    /** The command will not repeat an earlier run's stdout, and does not need its stdin replayed. */
    NO_REPLAY('n'),
    /** The relay exits with the status in the payload, and leaves a child process to serve the command. */
    DETACH('b'),
    /** The payload is the exit status. */
    EXIT('x');

    /** The header holds the type, a tag that ties a reply to its request, and the size of the payload. */
    static final int HEADER_BYTES = 9;

    final byte code;

    FrameType(char code) {
        this.code = (byte) code;
    }

    Buffer encode(int tag, Buffer payload) {
        return Buffer.buffer(HEADER_BYTES + payload.length())
                .appendByte(code)
                .appendInt(tag)
                .appendInt(payload.length())
                .appendBuffer(payload);
    }

    static Buffer number(int value) {
        return Buffer.buffer(Integer.BYTES).appendInt(value);
    }
}
