package org.partita.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ByteTextTest {
    @Property(seed = "15")
    void anyBytesComeBackAndCanBeStored(@ForAll byte[] bytes) {
        String text = ByteText.decode(bytes);
        assertThat(ByteText.encode(Text.requireValidUnicode(text))).isEqualTo(bytes);
    }

    @Example
    void utf8StaysTheTextThatItIs() {
        String text = "Rémy \uFFFD 日本 \uD83D\uDE00";
        assertThat(ByteText.decode(text.getBytes(UTF_8))).isEqualTo(text);
    }

    @Example
    void aCharacterThatStandsForAByteComesBackToo() {
        byte[] bytes = Character.toString(0x10FEE9).getBytes(UTF_8);
        assertThat(ByteText.encode(ByteText.decode(bytes))).isEqualTo(bytes);
    }

    @Example
    void pythonsSpellingOfAByteIsThatByte() {
        assertThat(ByteText.encode(ByteText.fromPython("R\udce9\uD83D\uDCE9")))
                .containsExactly('R', 0xe9, 0xf0, 0x9f, 0x93, 0xa9);
    }
}
