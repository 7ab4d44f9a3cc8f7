package dev.barge.store;

import java.io.IOException;
import java.io.Serializable;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of one side of a job. */
public final class Settings {
  /** The key for a directory of Hadoop's site files, in place of {@code HADOOP_CONF_DIR}. */
  public static final String SITE_DIRECTORY = "barge.hadoop.conf.dir";

  /** The key for the Kerberos principal to log in as. */
  public static final String PRINCIPAL = "barge.kerberos.principal";

  /** The key for the local file that holds the principal's keys. */
  public static final String KEYTAB = "barge.kerberos.keytab";

  /** The switch that lets small files in HDFS share their calls to the NameNode. */
  public static final String SHARE_CALLS = "barge.hdfs.share.calls";

  /** The key behind {@code --libjars}. */
  public static final String LIBJARS = "fs.barge.libjars";

  /** The key behind {@code --unpack-har}. */
  public static final String UNPACK_HAR = "fs.barge.unpack.har";

  /** The key behind {@code --storage-class}. */
  public static final String STORAGE_CLASS = "fs.barge.storage.class";

  private static final String VARIABLES = "the environment variables";

  /** A redirect can lead a worker to a host for which the client has not looked at these. */
  private static final Pattern PROXY_VARIABLE = Pattern.compile("(?i)(https?|no)_proxy");

  private final Map<String, String> side;
  private final Map<String, String> shared;
  private volatile Map<String, String> environment;
  private final Secrets secrets;
  private final UsedSettings used = new UsedSettings();

  /**
   * What the credential providers last said. The login that reads them may be gone when a worker
   * asks.
   */
  private final Map<String, List<String>> siteSecrets = new ConcurrentHashMap<>();

  // What this side's stores have read, and so what its workers may have.
  private final Set<String> usedVariables = ConcurrentHashMap.newKeySet();
  private final Set<String> usedSiteKeys = ConcurrentHashMap.newKeySet();

  private ClientEnvironment client = new ClientEnvironment(null);
  private RequestGate gate = RequestGate.OPEN;
  private AtomicReference<List<Delegation>> delegations = new AtomicReference<>(List.of());
  private Set<Runnable> takers = ConcurrentHashMap.newKeySet();
  private @Nullable SiteFiles site;

  /** Where a value came from, strongest first. */
  public enum Origin {
    SIDE,
    SHARED,
    SITE
  }

  /** A setting that was found. */
  public record Value(String key, String text, Origin origin) {
    /** The choice that it names, in whatever case and with whatever separators. */
    public @Nullable String among(List<String> choices) {
      for (String choice : choices) {
        if (choice.replaceAll("[-_]", "").equalsIgnoreCase(text.replaceAll("[-_ ]", ""))) {
          return choice;
        }
      }
      return null;
    }

    /** The same, where it must name one. */
    public String oneOf(List<String> choices) throws StoreException {
      String choice = among(choices);
      if (choice == null) {
        throw StoreException.mustBe(key, "one of " + String.join(", ", choices), text);
      }
      return choice;
    }

    @Override
    public String toString() {
      return key;
    }
  }

  /**
   * Creates settings.
   *
   * @param side given for this side alone
   * @param shared given for the whole job
   */
  public Settings(
      Map<String, String> side,
      Map<String, String> shared,
      Map<String, String> environment,
      Secrets secrets) {
    this.side = Map.copyOf(side);
    this.shared = Map.copyOf(shared);
    this.environment = Map.copyOf(environment);
    this.secrets = secrets;
  }

  /** The same settings, for stores whose every request is to pass the gate. */
  public Settings through(RequestGate requests) {
    Settings gated = new Settings(side, shared, environment, secrets);
    gated.gate = requests;
    gated.client = client.isRemote() ? client : gated.client;
    gated.delegations = delegations;
    gated.takers = takers;
    return gated;
  }

  /** What another process makes the same settings from. It holds secrets. */
  public record Portable(Map<String, String> side, Map<String, String> shared)
      implements Serializable {
    public Settings open(Secrets secrets, ClientEnvironment.Rpc client) {
      Settings settings = new Settings(side, shared, Map.of(), secrets);
      settings.client = new ClientEnvironment(client);
      return settings;
    }

    @Override
    public String toString() {
      return "settings";
    }
  }

  public Portable portable() {
    return new Portable(side, shared);
  }

  /** On a worker, fetches the client's environment. Call it before opening a store. */
  public void borrowEnvironment() throws StoreException {
    environment = client.<Map<String, String>>query(VARIABLES).ask("");
  }

  /** Where stores get whatever is in the user's files, or takes a program or a role to find out. */
  public ClientEnvironment client() {
    return client;
  }

  /** The client's answer to a worker's {@link ClientEnvironment.Rpc}. It may hold secrets. */
  public Object answerWorker(String name, String detail) throws StoreException {
    return switch (name) {
      case VARIABLES -> variablesForWorker();
      case RemoteSiteFiles.VALUE -> valueForWorker(detail);
      case RemoteSiteFiles.SECRET -> secretForWorker(detail);
      default -> client.answer(name, detail);
    };
  }

  private Map<String, String> variablesForWorker() {
    Map<String, String> given = new HashMap<>(environment);
    given
        .keySet()
        .removeIf(name -> !usedVariables.contains(name) && !PROXY_VARIABLE.matcher(name).matches());
    return given;
  }

  /** A store may read a plain setting only once it moves bytes, which the client's never does. */
  private List<String> valueForWorker(String key) throws StoreException {
    SiteFiles files = site();
    String text = files == null ? null : files.get(key);
    if (text == null || text.isBlank()) {
      return List.of();
    }
    if (usedSiteKeys.contains(key)
        || (key.startsWith("fs.") && !UsedSettings.mayBeSecret(key, text))) {
      return List.of(text);
    }
    throw ClientEnvironment.notGiven(key);
  }

  /** One that is set is refused aloud, lest a worker go on without it. */
  private List<String> secretForWorker(String key) throws StoreException {
    List<String> known = siteSecrets.get(key);
    if (known != null) {
      return known;
    }
    SiteFiles files = site();
    if (files != null && files.secret(key) != null) {
      throw ClientEnvironment.notGiven(key);
    }
    return List.of();
  }

  private @Nullable String valueIn(SiteFiles files, String key) throws StoreException {
    usedSiteKeys.add(key);
    return files.get(key);
  }

  private @Nullable String secretIn(SiteFiles files, String key) throws StoreException {
    String secret = files.secret(key);
    siteSecrets.put(key, secret == null ? List.of() : List.of(secret));
    return secret;
  }

  /** Only what was given for both sides. */
  public Settings ofBothSides() {
    return new Settings(Map.of(), shared, environment, secrets);
  }

  /**
   * Has this side act as the user of another process, with no login of its own. Give each store's
   * first delegation before opening it. Stores that are open take up later ones by themselves.
   */
  public void accept(Delegation delegation) {
    secrets.add(delegation.secret());
    delegations.updateAndGet(
        held ->
            Stream.concat(
                    held.stream().filter(old -> !old.store().equals(delegation.store())),
                    Stream.of(delegation))
                .toList());
    takers.forEach(Runnable::run);
  }

  /** Has this run after each later {@link #accept}. The result ends that. */
  public Runnable onDelegation(Runnable taker) {
    takers.add(taker);
    return () -> takers.remove(taker);
  }

  /** The latest for each store, oldest first. */
  public List<Delegation> delegations() {
    return Objects.requireNonNull(delegations.get());
  }

  public UsedSettings used() {
    return used;
  }

  public RequestGate gate() {
    return gate;
  }

  /** The first of the keys that is set. Any key given for this side beats all the others. */
  public @Nullable Value find(List<String> keys) throws StoreException {
    Value found = lookUp(keys, false);
    if (found != null) {
      used.add(found.key(), found.text(), origin(found));
    }
    return found;
  }

  /** What {@code --storage-class} names, or else the value of a store's own key for that. */
  public @Nullable Value storageClassOr(@Nullable Value own) {
    String named = side.get(STORAGE_CLASS);
    return named == null ? own : new Value("--storage-class", named.strip(), Origin.SIDE);
  }

  /** Like {@link #find}, but also asks the credential providers. */
  public @Nullable Value findCredential(List<String> keys) throws StoreException {
    Value found = lookUp(keys, true);
    if (found != null) {
      used.addSecret(found.key(), origin(found));
    }
    return found;
  }

  private String origin(Value value) throws StoreException {
    SiteFiles files = value.origin() == Origin.SITE ? site() : null;
    return files != null ? files.origin(value.key(), value.text()) : "the command line";
  }

  private @Nullable Value lookUp(List<String> keys, boolean credential) throws StoreException {
    for (String key : keys) {
      String text = side.get(key);
      if (text != null) {
        return value(key, text, Origin.SIDE);
      }
    }
    // As in Hadoop, a bucket's own key beats a general one, from the files and -D alike.
    List<String> own = new ArrayList<>();
    List<String> general = new ArrayList<>();
    for (String key : keys) {
      (key.contains(".bucket.") ? own : general).add(key);
    }
    SiteFiles files = site();
    for (List<String> aliases : List.of(own, general)) {
      for (String key : aliases) {
        String text = shared.get(key);
        if (text != null) {
          return value(key, text, Origin.SHARED);
        }
      }
      for (String key : aliases) {
        String text =
            files == null ? null : credential ? secretIn(files, key) : valueIn(files, key);
        if (text != null && !text.isBlank()) {
          return value(key, text, Origin.SITE);
        }
      }
    }
    return null;
  }

  /** An empty value on the command line takes back what the files set. */
  private static @Nullable Value value(String key, String text, Origin origin) {
    return text.isBlank() ? null : new Value(key, text.strip(), origin);
  }

  /** The first of the environment variables that is set and not empty. */
  public @Nullable String environment(String... names) {
    Collections.addAll(usedVariables, names);
    return clientVariable(names);
  }

  /** The same, for code that runs only on the client. Workers are not given the variables. */
  public @Nullable String clientVariable(String... names) {
    for (String name : names) {
      String text = environment.get(name);
      if (text != null && !text.isBlank()) {
        used.add(name, text.strip(), "the environment");
        return text.strip();
      }
    }
    return null;
  }

  /** A file's name, with a leading tilde standing for the home directory. */
  public String expandHome(String file) {
    return file.startsWith("~/")
        ? Objects.requireNonNullElse(environment("HOME"), System.getProperty("user.home"))
            + file.substring(1)
        : file;
  }

  /** Vendors' tools take quotes around a value in a file as part of it, which is never meant. */
  public static boolean isQuoted(String value) {
    return value.matches("([\"']).*\\1");
  }

  /** Everything given on the command line. */
  public Map<String, String> overrides() {
    Map<String, String> all = new HashMap<>(shared);
    all.putAll(side);
    return all;
  }

  Set<String> siteKeys() throws StoreException {
    SiteFiles files = site();
    return files == null ? Set.of() : files.keys();
  }

  /** The directory of core-site.xml and hdfs-site.xml, if the user has one. */
  public @Nullable String siteDirectory() {
    String given = side.getOrDefault(SITE_DIRECTORY, shared.get(SITE_DIRECTORY));
    if (given == null) {
      return environment("HADOOP_CONF_DIR");
    }
    return given.isBlank() ? null : given;
  }

  /** Reads the settings that an environment variable holds, in the format of a properties file. */
  public static Map<String, String> parse(String variable, @Nullable String text)
      throws StoreException {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text == null ? "" : text));
    } catch (IOException | IllegalArgumentException e) {
      throw StoreException.invalid(
          variable, "is not in the format of a properties file. Unset it.");
    }
    Map<String, String> settings = new HashMap<>();
    properties.forEach((key, value) -> settings.put((String) key, (String) value));
    return settings;
  }

  public Secrets secrets() {
    return secrets;
  }

  private synchronized @Nullable SiteFiles site() throws StoreException {
    if (site == null && (siteDirectory() != null || namesCredentialProvider())) {
      site =
          client.isRemote()
              ? new RemoteSiteFiles(client)
              : ServiceLoader.load(SiteFiles.Loader.class).iterator().next().load(this);
    }
    return site;
  }

  private boolean namesCredentialProvider() {
    return overrides().keySet().stream()
        .anyMatch(key -> key.endsWith("security.credential.provider.path"));
  }

  /** One of Barge's own switches, which is on unless it is set to false. */
  public boolean isOn(String key) throws StoreException {
    Value value = find(List.of(key));
    if (value != null && !value.text().matches("(?i)true|false")) {
      throw StoreException.invalid(key, "must be true or false.");
    }
    return value == null || Boolean.parseBoolean(value.text());
  }
}
