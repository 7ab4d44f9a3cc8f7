package dev.barge.store;

import dev.barge.store.Settings.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks up the settings of a Hadoop connector for one bucket, by names without their prefix. */
public abstract class ConnectorSettings {
  private final Settings settings;

  protected ConnectorSettings(Settings settings) {
    this.settings = settings;
  }

  /** The keys that set these names for this bucket alone. */
  protected abstract List<String> ownKeys(String... names);

  /** Those that set them for all buckets. */
  protected abstract List<String> generalKeys(String... names);

  /** Whether a value is that of one of the {@link #ownKeys}. */
  protected abstract boolean isOwn(Value value);

  /** The words that make a key one bucket's or one account's own. */
  protected abstract List<String> owners();

  /** Lower is stronger. A side's settings come first, and then a bucket's own. */
  protected int rank(Value value) {
    return switch (value.origin()) {
      case SIDE -> isOwn(value) ? 0 : 1;
      case SHARED -> isOwn(value) ? 2 : 4;
      case SITE -> isOwn(value) ? 3 : 5;
    };
  }

  public final boolean beats(Value one, Value other) {
    return rank(one) < rank(other);
  }

  /** Of two that are as strong, the first. */
  public final @Nullable Value stronger(@Nullable Value first, @Nullable Value second) {
    return first == null || (second != null && beats(second, first)) ? second : first;
  }

  public @Nullable Value find(String... names) throws StoreException {
    return stronger(settings.find(ownKeys(names)), settings.find(generalKeys(names)));
  }

  /** Also asks the credential providers. */
  public @Nullable Value credential(String... names) throws StoreException {
    return stronger(
        settings.findCredential(ownKeys(names)), settings.findCredential(generalKeys(names)));
  }

  /** A {@link #credential} that is kept out of all output. */
  public final @Nullable Value secret(String... names) throws StoreException {
    Value value = credential(names);
    if (value != null) {
      settings.secrets().add(value.text());
    }
    return value;
  }

  public final @Nullable String text(String... names) throws StoreException {
    return textOf(find(names));
  }

  public static @Nullable String textOf(@Nullable Value value) {
    return value == null ? null : value.text();
  }

  /** The value, spelled as among the choices. */
  public final @Nullable String choice(String name, String... choices) throws StoreException {
    Value value = find(name);
    return value == null ? null : value.oneOf(List.of(choices));
  }

  /** The same for the storage class, which {@code --storage-class} sets too. */
  public final @Nullable String storageClass(String name, List<String> classes)
      throws StoreException {
    Value value = settings.storageClassOr(find(name));
    return value == null ? null : value.oneOf(classes);
  }

  public final boolean flag(String name, boolean unset) throws StoreException {
    Value value = find(name);
    if (value != null && !value.text().matches("(?i)true|false")) {
      throw invalid(value, "true or false");
    }
    return value == null ? unset : Boolean.parseBoolean(value.text());
  }

  /** As {@link ConnectorKeys#refusing}. */
  public final void refuse(String entries, String cure) throws StoreException {
    new ConnectorKeys(this).refusing(entries, cure);
  }

  public static StoreException invalid(Value value, String expected) {
    return StoreException.mustBe(value.key(), expected, value.text());
  }

  /** The bucket's own keys, and then the general ones, in a list that may be changed. */
  public final List<String> keys(String... names) {
    List<String> keys = new ArrayList<>(ownKeys(names));
    keys.addAll(generalKeys(names));
    return keys;
  }

  /** Each of the names between each prefix and the suffix. */
  protected static List<String> spelled(List<String> prefixes, String[] names, String suffix) {
    List<String> keys = new ArrayList<>();
    for (String prefix : prefixes) {
      for (String name : names) {
        keys.add(prefix + name + suffix);
      }
    }
    return keys;
  }

  public final Settings settings() {
    return settings;
  }

  public final ClientEnvironment client() {
    return settings.client();
  }

  public final Secrets secrets() {
    return settings.secrets();
  }

  /** How a setting is looked up when it is to be refused. */
  protected @Nullable Value valueOf(String name) throws StoreException {
    return find(name);
  }
}
