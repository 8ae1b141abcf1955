package org.partita.mom.machine;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One hardware thread, with the kernel's numbers. A core's number is unique only within its socket. */
public record Cpu(int id, int socket, int core) {
    /** Returns a key that all the threads of one core share. */
    public List<Integer> coreKey() {
        return List.of(socket, core);
    }

    /** Parses the kernel's CPU list format, as in 0-3,8. */
    public static List<Integer> parseList(String list) {
        return Stream.of(list.strip().split(",", -1))
                .filter(range -> !range.isEmpty())
                .map(range -> range.split("-", 2))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }
}
