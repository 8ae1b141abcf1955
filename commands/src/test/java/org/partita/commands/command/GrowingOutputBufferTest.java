package org.partita.commands.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GrowingOutputBufferTest {
    @Test
    void writesOfAnySizeArriveInOrderAndSmallOnesWaitForAFlush() throws IOException {
        ByteArrayOutputStream arrived = new ByteArrayOutputStream();
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        GrowingOutputBuffer buffer = new GrowingOutputBuffer(arrived);
        Random random = new Random(1);
        for (int size : new int[] {1, 65_535, 1, 200_000, 0, 40_000, 40_000}) {
            byte[] bytes = new byte[size];
            random.nextBytes(bytes);
            buffer.write(bytes);
            written.write(bytes);
        }
        assertThat(arrived.size()).isEqualTo(written.size() - 40_000);
        buffer.flush();
        assertThat(arrived.toByteArray()).isEqualTo(written.toByteArray());
    }
}
