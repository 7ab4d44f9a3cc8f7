package dev.barge.core.text;

/** Counts the files that one message is about, and keeps the first as its example. */
public final class FileTally {
  private long count;
  private String example = "";

  public static String files(long count) {
    return count + (count == 1 ? " file" : " files");
  }

  public void add(String uri) {
    example = count++ == 0 ? uri : example;
  }

  public boolean isEmpty() {
    return count == 0;
  }

  @Override
  public String toString() {
    return files(count) + ", such as " + example;
  }
}
