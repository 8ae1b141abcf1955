package org.partita.mom.contain;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The directories of the cgroups that a process is in, from its cgroup and mountinfo files. */
record ProcessCgroups(List<String> memberships, List<String> mounts, boolean isRoot) {
    private static final Pattern MOUNT = Pattern.compile("\\S+ \\S+ \\S+ (\\S+) (\\S+) .* - (cgroup2?) \\S+ (\\S+)");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    static ProcessCgroups read(Path process) {
        try {
            // Mount names may be in any encoding, so the files are decoded leniently.
            return new ProcessCgroups(
                    lines(process.resolve("cgroup")),
                    lines(process.resolve("mountinfo")),
                    Files.getAttribute(process, "unix:uid").equals(0));
        } catch (IOException noCgroups) {
            return new ProcessCgroups(List.of(), List.of(), false);
        }
    }

    Optional<Path> v1Directory(String controller) {
        Predicate<String> has = list -> List.of(list.split(",", -1)).contains(controller);
        return directory(has, "cgroup", has);
    }

    Optional<Path> v2Directory() {
        return directory(String::isEmpty, "cgroup2", options -> true);
    }

    /** A container may mount only part of a hierarchy, and a cgroup outside that part is unreachable. */
    private Optional<Path> directory(Predicate<String> controllers, String type, Predicate<String> options) {
        return memberships.stream()
                .map(line -> line.split(":", 3))
                .filter(fields -> controllers.test(fields[1]))
                .map(fields -> Path.of(fields[2]))
                .filter(cgroup -> !cgroup.startsWith("/.."))
                .flatMap(cgroup -> mounts.stream()
                        .map(MOUNT::matcher)
                        .filter(mount -> mount.matches()
                                && mount.group(3).equals(type)
                                && options.test(mount.group(4))
                                && cgroup.startsWith(unescapePath(mount.group(1))))
                        .map(mount -> unescapePath(mount.group(2))
                                .resolve(unescapePath(mount.group(1)).relativize(cgroup))))
                .findFirst();
    }

    private static Path unescapePath(String escaped) {
        return Path.of(ESCAPE.matcher(escaped)
                .replaceAll(
                        octal -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8)))));
    }

    private static List<String> lines(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8).lines().toList();
    }
}
