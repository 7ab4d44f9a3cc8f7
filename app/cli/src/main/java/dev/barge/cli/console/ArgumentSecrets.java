package dev.barge.cli.console;

import dev.barge.store.Location;
import dev.barge.store.Secrets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the secrets in a command line. */
public final class ArgumentSecrets {
  private static final String SECRET_WORD =
      "(?i)(?:secret|password|passphrase|token|(?:encryption|account|private)[.-]key(?!file)|\\.sas\\b)";
  private static final Pattern SECRET_SETTING =
      Pattern.compile(SECRET_WORD + "[^=]*=(.+)", Pattern.DOTALL);
  private static final Pattern SECRET_KEY_ALONE =
      Pattern.compile("(?:-D|--\\w+-conf=)?fs\\.[^=/]*" + SECRET_WORD + "[^=/]*=?");
  private static final Pattern SIGNATURE_IN_URL =
      Pattern.compile("(?i)[?&](?:sig|[\\w-]*signature|[\\w-]*token)=([^&]+)");

  private ArgumentSecrets() {}

  /** An error can quote any argument, so secrets are picked out before anything is parsed. */
  public static void remember(List<String> arguments, Secrets secrets) {
    String previous = "";
    for (String argument : arguments) {
      // A space was typed beside the equals sign, or in its place. Or the key is being taken back.
      if (SECRET_KEY_ALONE.matcher(previous).matches() && !argument.matches("\\w+://.*")) {
        secrets.add(argument.replaceFirst("^=", ""));
      }
      previous = argument.equals("=") ? previous : argument;
      Location.parse(
          argument.replaceFirst("^[^:]*=", "").strip().replaceFirst("^(\\w+);?//", "$1://"),
          secrets);
      for (Pattern pattern : List.of(SECRET_SETTING, SIGNATURE_IN_URL)) {
        Matcher secret = pattern.matcher(argument);
        // A partition such as token=abcdef is a path, and no secret.
        if (secret.find()
            && (pattern == SIGNATURE_IN_URL || argument.lastIndexOf('/', secret.start()) < 0)) {
          secrets.add(secret.group(1));
        }
      }
    }
  }

  /** A setting's value is known by its key, even if it is too short to be hidden everywhere. */
  public static String hide(String word, Secrets secrets) {
    String hidden = secrets.hideIn(word).replaceFirst("(://[^/:@]+:)[^/@]{1,5}@", "$1***@");
    Matcher secret = SECRET_SETTING.matcher(hidden);
    return secret.find()
            && hidden.lastIndexOf('/', secret.start()) < 0
            && !secret.group(1).matches("(?i)true|false")
        ? hidden.substring(0, secret.start(1)) + "***"
        : hidden;
  }
}
