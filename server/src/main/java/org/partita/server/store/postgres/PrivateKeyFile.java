package org.partita.server.store.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.StringReader;
import java.security.PrivateKey;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8DecryptorProviderBuilder;
import org.bouncycastle.openssl.jcajce.JcePEMDecryptorProviderBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;

/** Parses the file that sslkey names: PEM in OpenSSL's formats, or the unencrypted DER that JDBC users have. */
final class PrivateKeyFile {
    private PrivateKeyFile() {}

    static PrivateKey parse(byte[] content, String password) throws IOException {
        JcaPEMKeyConverter converter =
                new JcaPEMKeyConverter().setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC");
        try (PEMParser pem = new PEMParser(new StringReader(new String(content, ISO_8859_1)))) {
            for (Object found = pem.readObject(); found != null; found = pem.readObject()) {
                Object plain = decrypted(found, password.toCharArray());
                if ((plain instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : plain)
                        instanceof PrivateKeyInfo key) {
                    return converter.getPrivateKey(key);
                }
            }
            return converter.getPrivateKey(PrivateKeyInfo.getInstance(content));
        } catch (RuntimeException e) {
            throw new IOException("it holds no private key");
        }
    }

    private static Object decrypted(Object found, char[] password) throws IOException {
        try {
            if (found instanceof PEMEncryptedKeyPair pair) {
                return pair.decryptKeyPair(new JcePEMDecryptorProviderBuilder()
                        .setProvider(new BouncyCastleProvider())
                        .build(password));
            }
            return found instanceof PKCS8EncryptedPrivateKeyInfo key
                    ? key.decryptPrivateKeyInfo(new JceOpenSSLPKCS8DecryptorProviderBuilder()
                            .setProvider(new BouncyCastleProvider())
                            .build(password))
                    : found;
        } catch (IOException | OperatorCreationException | PKCSException | RuntimeException e) {
            throw new IOException("it is encrypted, and sslpassword does not open it");
        }
    }
}
