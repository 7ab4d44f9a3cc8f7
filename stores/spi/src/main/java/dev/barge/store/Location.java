package dev.barge.store;

import java.io.File;
import java.io.Serializable;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place as the user typed it. Nothing in the path is decoded.
 *
 * @param path what follows the authority's slash; for a location with no scheme, all the text
 * @param query of an HTTP URL, which is never shown since it may be signed. In any other, it is
 *     empty or comes from {@link Snapshots#view}
 */
public record Location(
    String scheme, String authority, String path, @Nullable Login login, String query)
    implements Serializable {
  public Location(String scheme, String authority, String path, @Nullable Login login) {
    this(scheme, authority, path, login, "");
  }

  /** The scheme of a plain path. */
  public static final String NO_SCHEME = "";

  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):/(/?)");

  /** A secret may hold a slash, so a host and port is told from an access key by its look. */
  private static final Pattern LOGIN =
      Pattern.compile("([A-Z0-9]{16,}|[^/:@\\[]+(?!:\\d{1,5}(?:/|$))):([^@]*)@");

  /** The {@code id:secret@} of a URI. */
  public record Login(String id, String secret) implements Serializable {
    @Override
    public String toString() {
      return id;
    }
  }

  /** Parses a location, and tells {@code secrets} of any that it holds. */
  public static Location parse(String text, Secrets secrets) {
    Matcher scheme = SCHEME.matcher(text);
    if (!scheme.lookingAt()) {
      return new Location(NO_SCHEME, "", text.replace(File.separatorChar, '/'), null);
    }
    String name = scheme.group(1).toLowerCase(Locale.ROOT);
    String rest = text.substring(scheme.end());
    if (scheme.group(2).isEmpty()) {
      return new Location(name, "", rest, null);
    }
    Login login = null;
    Matcher typed = LOGIN.matcher(rest);
    if (typed.lookingAt()) {
      login = new Login(typed.group(1), decode(typed.group(2)));
      secrets.add(typed.group(2));
      secrets.add(login.secret());
      rest = rest.substring(typed.end());
    }
    String query = "";
    if (name.equals("http") || name.equals("https")) {
      String[] halves = rest.replaceFirst("(?s)#.*", "").split("\\?", 2);
      rest = halves[0];
      query = halves.length == 2 ? halves[1] : "";
    }
    int slash = rest.indexOf('/');
    return slash < 0
        ? new Location(name, rest, "", login, query)
        : new Location(name, rest.substring(0, slash), rest.substring(slash + 1), login, query);
  }

  private static String decode(String secret) {
    String escaped = secret.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
    return URLDecoder.decode(escaped, StandardCharsets.UTF_8);
  }

  public static Location local(String path) {
    return new Location(NO_SCHEME, "", path, null);
  }

  public Location asDirectory() {
    return new Location(scheme, authority, Names.asDirectory(path), login, query);
  }

  /** Whether the user said that this is a directory. */
  public boolean endsInSlash() {
    return path.endsWith("/") || path.isEmpty();
  }

  @Override
  public String toString() {
    return scheme.equals(NO_SCHEME) ? path : scheme + "://" + authority + "/" + path;
  }
}
