package org.partita.core.home;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeAndTimeBasedRollingPolicy;
import ch.qos.logback.core.util.FileSize;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets up a process's log. */
public final class LogSetup {
    private static final int DAYS_KEPT = 30;
    private static final Set<PosixFilePermission> FILE_MODE = PosixFilePermissions.fromString("rw-r-----");
    private static final FileSize MAX_FILE_SIZE = FileSize.valueOf("100MB");
    private static final FileSize MAX_TOTAL_SIZE = FileSize.valueOf("1GB");

    /** Control characters are replaced, so that no user's text can forge a line. */
    private static final String LINE_PATTERN =
            "%d{yyyy-MM-dd HH:mm:ss.SSS} %-5level %logger{0}: %replace(%msg){'\\p{Cntrl}', '?'}%n";

    private LogSetup() {}

    /** Logs to the files YYYYMMDD.0, YYYYMMDD.1 and so on in a directory, and deletes the oldest. */
    public static void toDirectory(Path directory) {
        LoggerContext context = reset(Level.INFO);
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setContext(context);
        encoder.setPattern(LINE_PATTERN);
        encoder.setCharset(UTF_8);
        encoder.start();

        RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>() {
            @Override
            public void openFile(String name) throws IOException {
                restrictPermissions(Path.of(name).toAbsolutePath());
                super.openFile(name);
            }
        };
        SizeAndTimeBasedRollingPolicy<ILoggingEvent> daily = new SizeAndTimeBasedRollingPolicy<>();
        daily.setContext(context);
        daily.setParent(appender);
        daily.setFileNamePattern(directory.toString().replaceAll("[%()]", "\\\\$0") + "/%d{yyyyMMdd}.%i");
        daily.setMaxFileSize(MAX_FILE_SIZE);
        daily.setTotalSizeCap(MAX_TOTAL_SIZE);
        daily.setCleanHistoryOnStart(true);
        daily.setMaxHistory(DAYS_KEPT);
        daily.start();
        appender.setContext(context);
        appender.setEncoder(encoder);
        appender.setRollingPolicy(daily);
        appender.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
        // Vert.x shares a gauge between its listeners and requests by registering it again, which Micrometer warns of.
        context.getLogger("io.micrometer.core.instrument.MeterRegistry").setLevel(Level.ERROR);
    }

    /** Turns logging off. Commands use this, because their output is meant for their user. */
    public static void disable() {
        reset(Level.OFF);
    }

    /**
     * Makes the next log file and the earlier ones unreadable to other users, because logs name users and their jobs.
     * Permissions are set on each file and not on the directory, since sched_log may name a directory that others need.
     */
    private static void restrictPermissions(Path next) throws IOException {
        Path directory = Files.createDirectories(requireNonNull(next.getParent()));
        if (Files.notExists(next)) {
            Files.createFile(next, PosixFilePermissions.asFileAttribute(FILE_MODE));
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "[0-9]".repeat(8) + ".[0-9]*")) {
            for (Path file : files) {
                if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Files.isWritable(file)) {
                    Files.setPosixFilePermissions(file, FILE_MODE);
                }
            }
        }
    }

    private static LoggerContext reset(Level level) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(level);
        return context;
    }
}
