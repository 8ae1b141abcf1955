package org.partita.commands.relay;

import io.vertx.core.buffer.Buffer;

/** The kinds of frame, as in relay.h. Numbers are four bytes in network order. */
enum Frame {
    // From the relay.
    /** See {@link Start}. */
    START('S'),
    REPLY('R'),
    /** A reply that holds the system's reason. */
    FAILED('F'),
    /** One byte: the signal's number. */
    SIGNAL('G'),
    /** Empty. The agent sends it back, to show that it is not frozen. */
    PING('P'),

    // To the relay.
    STDOUT('1'),
    STDERR('2'),
    /** The reply is the next bytes, or none at the end. */
    STDIN('0'),
    /** The most bytes to read, then a path. The reply is the bytes. */
    READ_FILE('r'),
    /** A path, a NUL and the content. The reply is empty. */
    WRITE_FILE('w'),
    /** A path. The reply is one byte. */
    IS_DIRECTORY('d'),
    /** The reply is four numbers: whether stdin and stdout are terminals, the columns and the rows. */
    TERMINAL('t'),
    /** 1 or 0. */
    RAW('m'),
    /** A number in which bit N stands for signal N. */
    CATCH('g'),
    /** The seconds to wait for a new agent, then the command's state. */
    CHECKPOINT('k'),
    /** The command is about to change something, so it cannot be run again without a checkpoint. */
    CHANGING('h'),
    /** The command will not repeat an earlier run's stdout, nor want its stdin. */
    NO_REPLAY('n'),
    /** The status with which the relay exits, leaving a child to serve the command. */
    DETACH('b'),
    /** The exit status. */
    EXIT('x');

    /** The kind, a tag that ties a reply to its question, and the size of the payload. */
    static final int HEADER_BYTES = 9;

    final byte code;

    Frame(char code) {
        this.code = (byte) code;
    }

    Buffer with(int tag, Buffer payload) {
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
