package dev.barge.store.oci;

import dev.barge.http.SharedCredentials;
import dev.barge.store.Secrets;
import java.security.GeneralSecurityException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;

/** A signing key on its way from the client to a worker. */
final class SignerCodec implements SharedCredentials.Codec<Signer> {
  @Override
  public List<String> fields(Signer signer) {
    return List.of(signer.keyId, Base64.getEncoder().encodeToString(signer.key.getEncoded()));
  }

  @Override
  public Signer value(List<String> fields, Secrets secrets) {
    String keyId = fields.get(0);
    if (keyId.startsWith(SecurityToken.KEY_ID_PREFIX)) {
      secrets.add(keyId.substring(SecurityToken.KEY_ID_PREFIX.length()));
    }
    try {
      PKCS8EncodedKeySpec encoded =
          new PKCS8EncodedKeySpec(Base64.getDecoder().decode(fields.get(1)));
      return new Signer(keyId, Rsa.keyFactory().generatePrivate(encoded));

    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("The client signs with this key", e);
    }
  }
}
