package dev.barge.history.text;

/** Numbers for people, the same in every locale. {@code String.format} would slow start-up. */
public final class Units {
  private static final String[] BYTES = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

  private Units() {}

  public static String count(long count) {
    StringBuilder digits = new StringBuilder(Long.toString(count));
    for (int i = digits.length() - 3; i > 0; i -= 3) {
      digits.insert(i, ',');
    }
    return digits.toString();
  }

  public static String files(long count) {
    return count(count) + (count == 1 ? " file" : " files");
  }

  public static String bytes(long bytes) {
    int unit = 0;
    double value = (double) bytes;
    // What would round to 1024.0 takes the next unit.
    for (; value >= 1023.95; value /= 1024) {
      unit++;
    }
    return (unit == 0 ? Long.toString(bytes) : tenths(value)) + " " + BYTES[unit];
  }

  public static String duration(double seconds) {
    long whole = Math.round(seconds);
    if (whole < 60) {
      return tenths(seconds).replace(".0", "") + " s";
    }
    return whole < 3600
        ? whole / 60 + " min " + whole % 60 + " s"
        : whole / 3600 + " h " + whole % 3600 / 60 + " min";
  }

  public static String tenths(double value) {
    long tenths = Math.round(value * 10);
    return tenths / 10 + "." + tenths % 10;
  }
}
