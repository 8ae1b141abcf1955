package org.partita.tests.guest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.partita.server.os.CleanProcessBuilders;
import org.partita.server.os.ProgramResult;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;

/**
 * An emulated Debian machine with a real kernel and systemd, driven through root's shell. It has two CPUs, so that jobs
 * can be given separate ones, and its disk writes are discarded. Its network reaches only one port on this machine's
 * loopback.
 */
final class QemuGuest implements AutoCloseable {
    /** The timeout is long because a JVM takes minutes to start in the guest when the host is busy. */
    static final Duration TIMEOUT = Duration.ofMinutes(15);

    /** The directory that caches the image between runs, and keeps the last run's logs. */
    static final Path DIRECTORY = CheckoutPaths.ROOT.resolve("tests/target/guest");

    private static final Path MAKE_IMAGE = CheckoutPaths.ROOT.resolve("tests/src/test/resources/guest/make-image");
    private static final String FORWARDED_ADDRESS = "10.0.2.100";
    private static final String END_MARKER = "end of the command, with status ";
    private static final String EMULATOR_EXIT_MARKER = "the emulator has ended";

    private final Process emulator;
    private final PrintStream shellInput;
    private final BlockingQueue<String> outputLines = new LinkedBlockingQueue<>();
    private final int port;

    /** Starts the emulator. The files are a file system image to mount on /mnt. */
    QemuGuest(Path files, int port) throws IOException {
        this.port = port;
        Path image = image();
        emulator = CleanProcessBuilders.of(List.of(
                        "setpriv",
                        "--pdeathsig=KILL",
                        "qemu-system-x86_64",
                        "-nodefaults",
                        "-no-reboot",
                        "-display",
                        "none",
                        "-accel",
                        "tcg,thread=multi",
                        "-smp",
                        "2",
                        "-m",
                        "1024",
                        "-kernel",
                        image + "/kernel",
                        "-append",
                        "root=/dev/nvme0n1 rw console=ttyS0 panic=-1 mitigations=off net.ifnames=0",
                        "-drive",
                        "if=none,id=root,format=raw,snapshot=on,file=" + image + "/disk",
                        "-device",
                        "nvme,drive=root,serial=root",
                        "-drive",
                        "if=virtio,format=raw,readonly=on,file=" + files,
                        "-nic",
                        "user,model=virtio-net-pci,restrict=on,guestfwd=tcp:%s:%d-cmd:socat - TCP:127.0.0.1:%d"
                                .formatted(FORWARDED_ADDRESS, port, port),
                        "-serial",
                        "file:" + DIRECTORY.resolve("console.log"),
                        "-serial",
                        "stdio"))
                .redirectErrorStream(true)
                .start();
        shellInput = new PrintStream(emulator.getOutputStream(), true, UTF_8);
        Thread reader = new Thread(this::readOutput, "guest");
        reader.setDaemon(true);
        reader.start();
    }

    /**
     * Waits for the boot and sets up the network. Afterwards the port has the same address in the guest as outside,
     * which is the address in the server's certificate.
     */
    void awaitBoot() {
        readUntil("ready", new StringBuilder());
        // The shell can be up before udev has loaded the drivers.
        sh("modprobe -a virtio_pci virtio_blk virtio_net");
        RealCluster.eventually(() -> sh("test -b /dev/vda && test -e /sys/class/net/eth0"));
        sh("mount -o ro /dev/vda /mnt && ip link set eth0 up && ip address add 10.0.2.15/24 dev eth0");
        sh("systemd-run --socket-property=ListenStream=127.0.0.1:%d /lib/systemd/systemd-socket-proxyd %s:%d"
                .formatted(port, FORWARDED_ADDRESS, port));
    }

    /** Runs a shell line. Its output includes stderr. */
    ProgramResult attempt(String line) {
        shellInput.println(
                "(eval '" + line.replace("'", "'\\''") + "') </dev/null 2>&1; printf '\\n" + END_MARKER + "%s\\n' $?");
        StringBuilder output = new StringBuilder();
        int status = Integer.parseInt(readUntil(END_MARKER, output));
        return new ProgramResult(status, output.toString().strip());
    }

    /** Runs a shell line that must succeed. */
    String sh(String line) {
        ProgramResult result = attempt(line);
        assertThat(result.status()).as("%s printed: %s", line, result.output()).isZero();
        return result.output();
    }

    @Override
    public void close() {
        emulator.destroyForcibly().onExit().join();
    }

    /** Returns the guest's image, which is cached until the script that builds it changes. */
    private static Path image() throws IOException {
        Path image = DIRECTORY.resolve(
                "image-" + Integer.toHexString(Files.readString(MAKE_IMAGE).hashCode()));
        if (Files.notExists(image)) {
            ProgramResult made = ProgramResult.run(new ProcessBuilder("sh", MAKE_IMAGE.toString(), image.toString()));
            assertThat(made.status()).as(made.output()).isZero();
        }
        return image;
    }

    private void readOutput() {
        try (BufferedReader lines = emulator.inputReader(UTF_8)) {
            lines.lines().forEach(outputLines::add);
        } catch (IOException | UncheckedIOException closed) {
            // The guest was switched off.
        }
        outputLines.add(EMULATOR_EXIT_MARKER);
    }

    /** Collects output lines until one begins with the mark, and returns the rest of that line. */
    private String readUntil(String mark, StringBuilder output) {
        try {
            while (true) {
                String line = outputLines.poll(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
                if (line == null || line.equals(EMULATOR_EXIT_MARKER)) {
                    close();
                    outputLines.add(EMULATOR_EXIT_MARKER);
                    throw new AssertionError("the guest does not answer; see " + DIRECTORY + ". It printed: " + output);
                }
                if (line.startsWith(mark)) {
                    return line.substring(mark.length());
                }
                output.append(line).append('\n');
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }
}
