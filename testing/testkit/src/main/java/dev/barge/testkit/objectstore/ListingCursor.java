package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * What a continuation token holds. It names entries and not positions, so that writes between two
 * pages neither repeat nor hide other entries.
 *
 * @param last the entry served last; empty at the start
 * @param heldBack the entry that {@link Quirk#LATE_DISORDER} keeps for the end
 */
record ListingCursor(String last, String heldBack, boolean afterEmptyPage) {
  static final ListingCursor START = new ListingCursor("", "", false);

  static ListingCursor parse(String token) {
    String[] fields = new String(Hashes.fromBase64(token), UTF_8).split(" ", -1);
    if (fields.length != 3) {
      throw Refusal.invalidArgument("The continuation token provided is incorrect");
    }
    return new ListingCursor(
        UriCoding.decode(fields[0]), UriCoding.decode(fields[1]), Boolean.parseBoolean(fields[2]));
  }

  String token() {
    return Hashes.base64(
        (UriCoding.forSigning(last) + " " + UriCoding.forSigning(heldBack) + " " + afterEmptyPage)
            .getBytes(UTF_8));
  }
}
