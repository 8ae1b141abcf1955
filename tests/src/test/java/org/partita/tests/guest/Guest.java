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
import org.partita.server.process.Finished;
import org.partita.server.process.Programs;
import org.partita.tests.fixture.Checkout;
import org.partita.tests.fixture.Cluster;

/**
 * An emulated Debian machine with a real kernel and systemd, driven through root's shell. It has two CPUs, so that jobs can be
 * kept apart, and forgets what it wrote. Its network leads only to one port on this machine's loopback.
 */
final class Guest implements AutoCloseable {
    /** A JVM takes minutes to start in the guest of a busy machine. */
    static final Duration PATIENCE = Duration.ofMinutes(15);

    /** Keeps the image between runs, and the last run's logs. */
    static final Path DIRECTORY = Checkout.ROOT.resolve("tests/target/guest");

    private static final Path MAKE_IMAGE = Checkout.ROOT.resolve("tests/src/test/resources/guest/make-image");
    private static final String FORWARDED = "10.0.2.100";
    private static final String END = "end of the command, with status ";
    private static final String GONE = "the emulator has ended";

    private final Process emulator;
    private final PrintStream keyboard;
    private final BlockingQueue<String> screen = new LinkedBlockingQueue<>();
    private final int port;

    /** Takes the image of a file system to mount on /mnt. */
    Guest(Path files, int port) throws IOException {
        this.port = port;
        Path image = image();
        emulator = Programs.clean(List.of(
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
                                .formatted(FORWARDED, port, port),
                        "-serial",
                        "file:" + DIRECTORY.resolve("console.log"),
                        "-serial",
                        "stdio"))
                .redirectErrorStream(true)
                .start();
        keyboard = new PrintStream(emulator.getOutputStream(), true, UTF_8);
        Thread reader = new Thread(this::readScreen, "guest");
        reader.setDaemon(true);
        reader.start();
    }

    /** Afterwards the port has the same address in the guest as outside, which is what the server's certificate names. */
    void awaitBoot() {
        readUntil("ready", new StringBuilder());
        // The shell can be up before udev has loaded the drivers.
        sh("modprobe -a virtio_pci virtio_blk virtio_net");
        Cluster.eventually(() -> sh("test -b /dev/vda && test -e /sys/class/net/eth0"));
        sh("mount -o ro /dev/vda /mnt && ip link set eth0 up && ip address add 10.0.2.15/24 dev eth0");
        sh("systemd-run --socket-property=ListenStream=127.0.0.1:%d /lib/systemd/systemd-socket-proxyd %s:%d"
                .formatted(port, FORWARDED, port));
    }

    /** Runs a shell line. Its output includes stderr. */
    Finished attempt(String line) {
        keyboard.println(
                "(eval '" + line.replace("'", "'\\''") + "') </dev/null 2>&1; printf '\\n" + END + "%s\\n' $?");
        StringBuilder output = new StringBuilder();
        int status = Integer.parseInt(readUntil(END, output));
        return new Finished(status, output.toString().strip());
    }

    /** Runs a shell line that must succeed. */
    String sh(String line) {
        Finished result = attempt(line);
        assertThat(result.status()).as("%s printed: %s", line, result.output()).isZero();
        return result.output();
    }

    @Override
    public void close() {
        emulator.destroyForcibly().onExit().join();
    }

    /** An image lasts until the script that makes it changes. */
    private static Path image() throws IOException {
        Path image = DIRECTORY.resolve(
                "image-" + Integer.toHexString(Files.readString(MAKE_IMAGE).hashCode()));
        if (Files.notExists(image)) {
            Finished made = Finished.run(new ProcessBuilder("sh", MAKE_IMAGE.toString(), image.toString()));
            assertThat(made.status()).as(made.output()).isZero();
        }
        return image;
    }

    private void readScreen() {
        try (BufferedReader lines = emulator.inputReader(UTF_8)) {
            lines.lines().forEach(screen::add);
        } catch (IOException | UncheckedIOException closed) {
            // The guest was switched off.
        }
        screen.add(GONE);
    }

    /** Collects lines up to one that begins with the mark, and returns the rest of that one. */
    private String readUntil(String mark, StringBuilder output) {
        try {
            while (true) {
                String line = screen.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
                if (line == null || line.equals(GONE)) {
                    close();
                    screen.add(GONE);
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
