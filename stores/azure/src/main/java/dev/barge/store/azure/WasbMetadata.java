package dev.barge.store.azure;

import dev.barge.store.Access;
import dev.barge.store.Attributes;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Hadoop's WASB client keeps in every blob's metadata. Early clients began it with asv_. */
final class WasbMetadata {
  private static final Pattern OWN =
      Pattern.compile(BlobMetadata.PREFIX + "(asv_.*|hdi_(permission|isfolder|tmpupload|version))");
  private static final Pattern PERMISSIONS =
      Pattern.compile("\"permissions\" *: *\"((?:[-r][-w][-x]){2}[-r][-w][-xtT])\"");

  private WasbMetadata() {}

  /** Whether a header is the client's bookkeeping, and not the user's metadata. */
  static boolean isOwn(String header) {
    return OWN.matcher(header).matches();
  }

  /** The attributes, open to nobody whom the permission in these headers keeps out. */
  static Attributes close(Attributes attributes, Map<String, String> headers) {
    String record =
        headers.getOrDefault(
            BlobMetadata.PREFIX + "hdi_permission",
            headers.get(BlobMetadata.PREFIX + "asv_permission"));
    if (record == null) {
      return attributes;
    }
    Matcher permissions = PERMISSIONS.matcher(record);
    boolean sound = permissions.find();
    return new Attributes(
        Access.both(
            attributes.access(), new Access(sound ? mode(permissions.group(1)) : 0600, null)),
        attributes.contentHeaders(),
        attributes.userMetadata(),
        attributes.preserved(),
        attributes.modifiedMillis(),
        attributes.accessDamaged() || !sound,
        attributes.tags());
  }

  /** A capital T is the sticky bit with no right to enter. */
  private static int mode(String letters) {
    return Integer.parseInt(letters.replaceAll("[-T]", "0").replaceAll("[rwxt]", "1"), 2);
  }
}
