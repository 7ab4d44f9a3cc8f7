package dev.barge.store.local;

import dev.barge.store.Attribute;
import dev.barge.store.AttributeChange;
import dev.barge.store.AttributeText;
import dev.barge.store.FileTimes;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads and sets one local file's or directory's attributes. A link is never followed. */
final class LocalAttributes {
  /** Java reaches neither POSIX ACLs nor any extended attribute outside this namespace. */
  private static final String USER = "user.";

  static final Set<Attribute> PRESERVABLE =
      LocalFiles.WINDOWS
          ? Set.of(Attribute.TIMES)
          : Set.of(
              Attribute.OWNER, Attribute.GROUP, Attribute.MODE, Attribute.TIMES, Attribute.XATTR);

  private final String uri;
  private final Path file;
  private final PosixFileAttributeView posix;
  private final UserDefinedFileAttributeView extended;

  /** Failures are reported as those of {@code uri}. */
  LocalAttributes(String uri, Path file) {
    this.uri = uri;
    this.file = file;
    this.posix =
        Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
    this.extended =
        Files.getFileAttributeView(
            file, UserDefinedFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
  }

  /** The mode and time, and what else is wanted. */
  Preserved read(Set<Attribute> wanted) throws IOException {
    if (LocalFiles.WINDOWS) {
      return Preserved.of(Map.of(Attribute.TIMES, Long.toString(modifiedMillis())));
    }
    PosixFileAttributes stat = posix.readAttributes();
    Map<Attribute, String> values = new EnumMap<>(Attribute.class);
    values.put(Attribute.MODE, AttributeText.ofMode(mode()));
    values.put(Attribute.TIMES, Long.toString(stat.lastModifiedTime().toMillis()));
    if (wanted.contains(Attribute.OWNER)) {
      values.put(Attribute.OWNER, text(stat.owner()));
    }
    if (wanted.contains(Attribute.GROUP)) {
      values.put(Attribute.GROUP, text(stat.group()));
    }
    if (wanted.contains(Attribute.XATTR)) {
      try {
        values.put(Attribute.XATTR, AttributeText.ofXattrs(xattrs()));
      } catch (IOException e) {
        throw Attribute.XATTR.blame(uri, LocalFiles.translate(uri, e));
      }
    }
    return Preserved.of(values);
  }

  /** The owner and the group as numbers. */
  Preserved ids() throws IOException {
    Map<String, Object> ids = Files.readAttributes(file, "unix:uid,gid", LinkOption.NOFOLLOW_LINKS);
    return Preserved.of(
        Map.of(
            Attribute.OWNER, unsigned(String.valueOf(ids.get("uid"))),
            Attribute.GROUP, unsigned(String.valueOf(ids.get("gid")))));
  }

  private static String text(UserPrincipal holder) {
    return AttributeText.ofName(unsigned(holder.getName()));
  }

  /** Java names an id that has no name by its number, which from 2^31 on it takes as negative. */
  private static String unsigned(String name) {
    return name.matches("-\\d{1,10}") ? Integer.toUnsignedString((int) Long.parseLong(name)) : name;
  }

  private static String signed(String name) {
    boolean isId = name.matches("[1-9]\\d{9}") && Long.parseLong(name) >> Integer.SIZE == 0;
    return isId ? Integer.toString(Integer.parseUnsignedInt(name)) : name;
  }

  private int mode() throws IOException {
    return (Integer) Files.getAttribute(file, "unix:mode", LinkOption.NOFOLLOW_LINKS) & 07777;
  }

  private Map<String, byte[]> xattrs() throws IOException {
    Map<String, byte[]> xattrs = new HashMap<>();
    try {
      for (String name : extended.list()) {
        ByteBuffer value = ByteBuffer.allocate(extended.size(name));
        int length = value.capacity() == 0 ? 0 : extended.read(name, value);
        xattrs.put(USER + name, Arrays.copyOf(value.array(), length));
      }
    } catch (FileSystemException e) {
      // A file system with no extended attributes has none to tell of.
      if (!String.valueOf(e.getReason()).contains("not supported")) {
        throw e;
      }
    }
    return xattrs;
  }

  void apply(Preserved wanted) throws IOException {
    if (LocalFiles.WINDOWS) {
      // With no mode, there is no order to keep.
      if (wanted.has(Attribute.TIMES)) {
        set(Attribute.TIMES, wanted);
      }
      return;
    }
    new AttributeChange(uri, read(wanted.attributes()), wanted, this::set).apply();
  }

  private void set(Attribute attribute, Preserved values) throws StoreException {
    String text = values.required(attribute);
    try {
      // Some file systems, such as FAT, take what they cannot keep and say nothing.
      boolean kept =
          switch (attribute) {
            case OWNER -> setOwner(AttributeText.name(text));
            case GROUP -> setGroup(AttributeText.name(text));
            case MODE -> setMode(Objects.requireNonNull(values.mode()));
            case TIMES -> setTime(Long.parseLong(text)) == Long.parseLong(text);
            case XATTR -> setXattrs(text);
            default -> false;
          };
      if (!kept) {
        throw StoreException.invalid(uri, "the file system did not take it as it is.");
      }
    } catch (UserPrincipalNotFoundException e) {
      throw StoreException.invalid(
          uri, "this machine does not know the name \"" + e.getName() + "\".");
    } catch (IOException e) {
      throw LocalFiles.translate(uri, e);
    }
  }

  private UserPrincipalLookupService names() {
    return file.getFileSystem().getUserPrincipalLookupService();
  }

  private boolean setOwner(String name) throws IOException {
    UserPrincipal owner = names().lookupPrincipalByName(signed(name));
    posix.setOwner(owner);
    return posix.readAttributes().owner().equals(owner);
  }

  private boolean setGroup(String name) throws IOException {
    GroupPrincipal group = names().lookupPrincipalByGroupName(signed(name));
    posix.setGroup(group);
    return posix.readAttributes().group().equals(group);
  }

  private boolean setMode(int mode) throws IOException {
    try {
      Files.setAttribute(file, "unix:mode", mode, LinkOption.NOFOLLOW_LINKS);
    } catch (AccessDeniedException e) {
      // That way opens the file, which a link would have failed with another error.
      Files.setAttribute(file, "unix:mode", mode);
    }
    return mode() == mode;
  }

  /** Sets a time that the job was not asked to preserve. */
  void offerTime(long millis) throws IOException {
    if (FileTimes.isOrdinary(millis)) {
      trySetTime(millis);
    } else {
      FileTimes.setOrFail(uri, millis, this::trySetTime);
    }
  }

  /** Some mounts let nobody set times, and that must not keep files out of them. */
  private @Nullable Long trySetTime(long millis) throws StoreException {
    try {
      return setTime(millis);
    } catch (IOException e) {
      if (e instanceof StoreException stop && stop.isCancelled()) {
        throw stop;
      }
      return null;
    }
  }

  /** Returns the time that the file then has. */
  private long setTime(long millis) throws IOException {
    Files.getFileAttributeView(file, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
        .setTimes(FileTime.fromMillis(millis), null, null);
    if (!LocalFiles.WINDOWS && isBeyondJava(millis) && modifiedMillis() != millis) {
      touch(millis);
    }
    return modifiedMillis();
  }

  /** Java 17 turns a fraction of a second before 1970 into 0, and stops at the year 2262. */
  private static boolean isBeyondJava(long millis) {
    return millis < 0 || millis > TimeUnit.NANOSECONDS.toMillis(Long.MAX_VALUE);
  }

  private void touch(long millis) throws IOException {
    Process touch =
        new ProcessBuilder(
                "touch", "-chm", "-d", Instant.ofEpochMilli(millis).toString(), file.toString())
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start();
    try {
      Threads.block(touch::waitFor);
    } finally {
      touch.destroy();
    }
  }

  private long modifiedMillis() throws IOException {
    return Files.getLastModifiedTime(file, LinkOption.NOFOLLOW_LINKS).toMillis();
  }

  private boolean setXattrs(String text) throws IOException {
    Map<String, byte[]> wanted = AttributeText.xattrs(text);
    for (String name : wanted.keySet()) {
      if (!name.startsWith(USER)) {
        throw StoreException.invalid(
            uri, "on local disk only user.* can be set, and it has " + name + ".");
      }
    }
    for (String name : xattrs().keySet()) {
      if (!wanted.containsKey(name)) {
        extended.delete(name.substring(USER.length()));
      }
    }
    for (Map.Entry<String, byte[]> xattr : wanted.entrySet()) {
      extended.write(xattr.getKey().substring(USER.length()), ByteBuffer.wrap(xattr.getValue()));
    }
    return AttributeText.ofXattrs(xattrs()).equals(text);
  }
}
