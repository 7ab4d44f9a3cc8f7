package dev.barge.store.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.auth.http.HttpTransportFactory;
import com.google.auth.oauth2.ExternalAccountAuthorizedUserCredentials;
import com.google.auth.oauth2.ExternalAccountCredentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ImpersonatedCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.auth.oauth2.UserCredentials;
import dev.barge.http.Json;
import dev.barge.store.Secrets;
import dev.barge.store.SmallFile;
import dev.barge.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Collections;
import java.util.List;

/** Reads keys in the forms that Google hands out. No error quotes what was read. */
final class KeyFiles {
  private static final String WHAT = "a Google key file";
  private static final String IF_P12 = "A P12 key goes in fs.gs.auth.service.account.keyfile.";

  /** Any form of a key is longer, base64 included. */
  private static final int MAX_PATH_CHARACTERS = 1000;

  /** Google gives every P12 key this password. */
  private static final String P12_PASSWORD = "notasecret";

  private KeyFiles() {}

  static GoogleCredentials json(String file, Secrets secrets, HttpTransportFactory transport)
      throws StoreException {
    byte[] text = jsonText(file);
    Json fields;
    try {
      fields = Json.parse(text);
    } catch (IOException e) {
      throw StoreException.invalid(file, "is not a JSON key file" + whyNotJson(text, e));
    }
    hide(file, fields, secrets);
    hide(file, fields.object("source_credentials"), secrets);
    InputStream in = new ByteArrayInputStream(text);
    try {
      return switch (fields.textOrEmpty("type")) {
        case "service_account" -> ServiceAccountCredentials.fromStream(in, transport);
        case "authorized_user" -> UserCredentials.fromStream(in, transport);
        case "impersonated_service_account" -> ImpersonatedCredentials.fromStream(in, transport);
        case "external_account" -> ExternalAccountCredentials.fromStream(in, transport);
        case "external_account_authorized_user" ->
            ExternalAccountAuthorizedUserCredentials.fromStream(in, transport);
        default -> throw new IOException("its \"type\" is missing or unknown");
      };
    } catch (ClassCastException e) {
      throw StoreException.invalid(
          file, "has a field that is null, or not text. Download a new key.");
    } catch (IOException | RuntimeException e) {
      throw StoreException.invalid(
          file,
          "holds no Google credentials: " + StoreException.summary(e) + ". Download a new key.");
    }
  }

  private static String whyNotJson(byte[] bytes, IOException error) {
    String text = new String(bytes, UTF_8);
    if (text.isBlank()) {
      return ": it is empty. Download a new key.";
    }
    return text.contains("\"type\"") && error instanceof Json.Malformed malformed
        ? ": its syntax is wrong at line %d. Correct it, or download a new key."
            .formatted(malformed.line())
        : ". " + IF_P12;
  }

  private static void hide(String file, Json fields, Secrets secrets) throws StoreException {
    for (String name : List.of("private_key", "client_secret", "refresh_token")) {
      String secret = fields.text(name);
      if (secret != null) {
        secrets.add(secret);
        if (name.equals("private_key")) {
          pem(file, secret, secrets);
        }
      }
    }
  }

  static PrivateKey p12(String file) throws StoreException {
    requirePath(file);
    byte[] bytes = SmallFile.bytes(file, WHAT);
    char[] password = P12_PASSWORD.toCharArray();
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(new ByteArrayInputStream(bytes), password);
      for (String alias : Collections.list(store.aliases())) {
        if (store.getKey(alias, password) instanceof PrivateKey key
            && key.getAlgorithm().equals("RSA")) {
          return key;
        }
      }
    } catch (IOException | GeneralSecurityException ignored) {
      // Reported below.
    }
    throw StoreException.invalid(
        file,
        "is not a P12 key with Google's password, \"%s\". A JSON key goes in %s."
            .formatted(P12_PASSWORD, "fs.gs.auth.service.account.json.keyfile"));
  }

  /** A key that was pasted from its JSON file into XML has "\n" for each line break. */
  static PrivateKey pem(String where, String text, Secrets secrets) throws StoreException {
    String lines = text.replaceAll("\\\\[nr]|-----[A-Z ]+-----", "\n");
    // A short last line could also be a word of a message.
    lines.lines().map(String::strip).filter(line -> line.length() > 16).forEach(secrets::add);
    try {
      byte[] key = Base64.getDecoder().decode(lines.replaceAll("\\s", ""));
      return KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(key));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw StoreException.invalid(
          where, "holds no whole private key. Copy all of \"private_key\" from Google's key file.");
    }
  }

  /** A key in place of its path must not be shown. */
  private static void requirePath(String file) throws StoreException {
    if ((file.contains("{") || file.length() > MAX_PATH_CHARACTERS) && !new File(file).canRead()) {
      throw StoreException.invalid(
          "the Google key file's path", "is the key itself. Save it, and name the file.");
    }
  }

  private static byte[] jsonText(String file) throws StoreException {
    requirePath(file);
    try {
      return SmallFile.text(file, WHAT).getBytes(UTF_8);
    } catch (StoreException e) {
      throw e.reason().equals(SmallFile.NOT_UTF8)
          ? StoreException.invalid(file, "is not a JSON key file: it " + e.reason() + " " + IF_P12)
          : e;
    }
  }
}
