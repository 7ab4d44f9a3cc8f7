package dev.barge.store.hadoop.hdfs;

import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Delegation;
import dev.barge.store.Entry;
import dev.barge.store.Lazy;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Preserved;
import dev.barge.store.RequestGate;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.CallLimiter;
import dev.barge.store.hadoop.ClientTuning;
import dev.barge.store.hadoop.DelegationTokens;
import dev.barge.store.hadoop.HadoopErrors;
import dev.barge.store.hadoop.HadoopLogin;
import dev.barge.store.hadoop.HadoopPaths;
import dev.barge.store.hadoop.NameNodes;
import dev.barge.store.hadoop.ZoneKeyException;
import dev.barge.store.hadoop.metadata.CompositeCrcs;
import dev.barge.store.hadoop.router.Router;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.FileEncryptionInfo;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsServerDefaults;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.PathIOException;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.DFSInputStream;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.DelegationTokenIssuer;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one namespace. Unlike {@code FileSystem}, {@link DFSClient} takes paths as
 * plain text and loads no other file system's classes.
 */
final class HdfsClient extends DFSClient {

  /** Large packets save a large file calls and acknowledgements, but slow a small one. */
  private static final Map<String, String> BULK_WRITES =
      Map.of(
          "dfs.client-write-packet-size",
          "262144",
          "dfs.client.write.max-packets-in-flight",
          "8",
          "dfs.client.write.byte-array-manager.enabled",
          "true",
          // The memory budget is the limit, and this one would block writers.
          "dfs.client.write.byte-array-manager.count-limit",
          "1000000");

  /** Hadoop takes no blocks as an argument, but asks for them in methods that can be overridden. */
  private static final ThreadLocal<@Nullable LocatedBlocks> NEXT_BLOCKS = new ThreadLocal<>();

  private final NameNodes nameNodes;
  private final HadoopLogin login;
  private final DelegationTokens delegationTokens;
  final Router router;
  private final Map<Map<String, String>, HdfsClient> variants = new HashMap<>();
  private volatile boolean takesReserved;
  private final String authority;
  final RequestGate gate;
  private final Lazy<FsServerDefaults> serverDefaults = new Lazy<>();

  /** False once the DataNodes have shown that they are older than Hadoop 3.1.1. */
  private volatile boolean hasCompositeCrcs = true;

  final Configuration settings;
  final boolean sharesCalls;
  private final CallLimiter calls = new CallLimiter();

  private HdfsClient(
      NameNodes nameNodes, Configuration configuration, HadoopLogin login, RequestGate gate)
      throws IOException {
    super(nameNodes.uri(), configuration);
    this.gate = gate;
    this.authority = nameNodes.uri().getAuthority();
    this.nameNodes = nameNodes;
    this.login = login;
    this.settings = configuration;
    this.sharesCalls = configuration.getBoolean(Settings.SHARE_CALLS, true);
    this.delegationTokens = new DelegationTokens(login, configuration, this::addTokens);
    this.router = new Router(this, nameNodes.uri(), configuration, gate);
  }

  Delegation delegate() throws StoreException {
    return call("", () -> delegationTokens.delegate(identity()));
  }

  private void addTokens(String renewer, Credentials tokens) throws IOException {
    if (tokens.getToken(new Text(getCanonicalServiceName())) == null) {
      Token<?> token = getDelegationToken(new Text(renewer));
      // A cluster without Kerberos issues none.
      if (token != null) {
        tokens.addToken(token.getService(), token);
      }
    }
    if (getKeyProvider() instanceof DelegationTokenIssuer keyServer) {
      keyServer.addDelegationTokens(renewer, tokens);
    }
  }

  static HdfsClient connect(Location location, Configuration configuration, Settings settings)
      throws StoreException {
    ClientTuning.apply(configuration);
    configuration.setBoolean(Settings.SHARE_CALLS, settings.isOn(Settings.SHARE_CALLS));
    requireValid(configuration, "dfs.replication", "[1-9]\\d{0,2}", "a number from 1 up");
    requireValid(configuration, "dfs.blocksize", "[1-9]\\d{0,12}[kmgKMG]?", "a size such as 128m");
    // A Hadoop 2.7 NameNode does not tell of its key server, and its site files have the old name.
    Optional.ofNullable(configuration.get("dfs.encryption.key.provider.uri"))
        .ifPresent(uri -> configuration.setIfUnset("hadoop.security.key.provider.path", uri));
    HadoopLogin login = HadoopLogin.logIn(configuration, settings);
    try {
      NameNodes nameNodes = NameNodes.find(location, configuration, settings);
      // Hadoop shares socket caches and their settings between clients with one context name.
      configuration.set(
          HadoopLogin.CONTEXT, configuration.get(HadoopLogin.CONTEXT) + "-" + nameNodes.identity());
      return login.run(() -> new HdfsClient(nameNodes, configuration, login, settings.gate()));
    } catch (IOException | RuntimeException e) {
      login.close();
      throw HadoopErrors.translate(location.toString(), e);
    }
  }

  private static void requireValid(
      Configuration configuration, String key, String pattern, String expected)
      throws StoreException {
    String value = configuration.getTrimmed(key);
    if (value != null && !value.matches(pattern)) {
      throw StoreException.mustBe(key, expected, value);
    }
  }

  /** A client that is set up for large writes or small ones, and for the file's type of CRC. */
  DFSClient writer(boolean bulk, Preserved layout) throws IOException {
    Map<String, String> changes = new TreeMap<>(ChecksumTypes.settings(layout));
    changes.putAll(bulk ? BULK_WRITES : Map.of());
    return changes.isEmpty() ? this : variant(changes, /* raw= */ false);
  }

  /** A client that takes paths under /.reserved. */
  HdfsClient raw() throws IOException {
    return variant(Map.of(), /* raw= */ true);
  }

  private synchronized HdfsClient variant(Map<String, String> changes, boolean raw)
      throws IOException {
    HdfsClient variant = variants.get(changes);
    if (variant == null) {
      Configuration changed = new Configuration(settings);
      changes.forEach(changed::set);
      changed.set(HadoopLogin.CONTEXT, settings.get(HadoopLogin.CONTEXT) + changes);
      variant = login.run(() -> new HdfsClient(nameNodes, changed, login, gate));
      variant.takesReserved = raw;
      variants.put(changes, variant);
    }
    return variant;
  }

  @Override
  public synchronized void close() throws IOException {
    delegationTokens.close();
    variants.values().forEach(IOUtils::closeStream);
    try {
      super.close();
    } finally {
      login.close();
    }
  }

  /** A NameNode joins files only by their ordinary paths. */
  @Override
  public void concat(String target, String[] sources) throws IOException {
    super.concat(
        RawStore.ordinaryPath(target),
        Stream.of(sources).map(RawStore::ordinaryPath).toArray(String[]::new));
  }

  String user() {
    return login.toString();
  }

  String identity() {
    return nameNodes.identity();
  }

  String uri(String path) {
    return "hdfs://" + authority + "/" + path;
  }

  static String absolute(String path) {
    return "/" + Names.withoutSlash(path);
  }

  /** Makes a call in its turn, and reports any failure as the path's. */
  <T> T call(String path, Call<T> call) throws StoreException {
    if (!takesReserved) {
      HadoopPaths.refuseReserved(path, uri(path));
    }
    try {
      return callUntranslated(call);
    } catch (IOException | RuntimeException e) {
      throw HadoopErrors.translate(uri(path), e);
    }
  }

  void run(String path, Call.Action action) throws StoreException {
    call(path, Call.of(action));
  }

  /** For a call about a file that was listed. */
  <T> T callOnListed(Entry file, Call<T> call) throws StoreException {
    try {
      return call(file.path(), call);
    } catch (StoreException e) {
      throw e.vanishedIfMissing(uri(file.path()));
    }
  }

  /**
   * The blocks of a range of a closed file. Its first blocks come too: after a failure, a stream
   * fetches those again, and takes a difference for a changed file.
   */
  LocatedBlocks locate(Entry file, ByteRange range) throws StoreException {
    LocatedBlocks blocks = blocksFrom(file, 0);
    List<LocatedBlock> all = blocks.getLocatedBlocks();
    LocatedBlock last = all.isEmpty() ? null : all.get(all.size() - 1);
    if (last != null && range.offset() >= last.getStartOffset() + last.getBlockSize()) {
      blocksFrom(file, range.offset()).getLocatedBlocks().stream()
          .filter(block -> block.getStartOffset() > last.getStartOffset())
          .forEach(all::add);
    }
    return blocks;
  }

  private LocatedBlocks blocksFrom(Entry file, long offset) throws StoreException {
    return callOnListed(
            file, () -> Optional.ofNullable(getLocatedBlocks(absolute(file.path()), offset)))
        .orElseThrow(() -> StoreException.vanished(uri(file.path())));
  }

  /** Has work that begins by asking for a file's blocks take these. It asks again if they fail. */
  <T> T withBlocks(Entry file, LocatedBlocks blocks, Call<T> work) throws StoreException {
    NEXT_BLOCKS.set(blocks);
    try {
      return work.run();
    } catch (IOException | RuntimeException e) {
      throw HadoopErrors.translate(uri(file.path()), e).vanishedIfMissing(uri(file.path()));
    } finally {
      NEXT_BLOCKS.set(null);
    }
  }

  private static @Nullable LocatedBlocks takeNextBlocks() {
    LocatedBlocks blocks = NEXT_BLOCKS.get();
    NEXT_BLOCKS.set(null);
    return blocks;
  }

  @Override
  protected LocatedBlocks getBlockLocations(String source, long length) throws IOException {
    LocatedBlocks known = takeNextBlocks();
    return known != null ? known : super.getBlockLocations(source, length);
  }

  /** For a work file, whose failures the caller reports as those of the file that it is for. */
  <T> T callUntranslated(Call<T> call) throws IOException {
    gate.pass(1);
    return calls.run(() -> login.run(call::run));
  }

  /** A call that a NameNode may work on for minutes. */
  interface LongCall<T> {
    T run(DFSClient client) throws IOException;
  }

  /**
   * The time-out that leaves a frozen NameNode would have the work begun again and again. So the
   * call goes without one, to the NameNode that has just answered.
   */
  <T> T callWithoutTimeout(String path, LongCall<T> call) throws StoreException {
    if (settings.getInt(NameNodes.CALL_TIMEOUT, 0) <= 0) {
      return call(path, () -> call.run(this));
    }
    status(path);
    Configuration patient = new Configuration(settings);
    patient.setInt(NameNodes.CALL_TIMEOUT, 0);
    return call(
        path,
        () -> {
          try (DFSClient direct = new DFSClient(RPC.getServerAddress(getNamenode()), patient)) {
            return call.run(direct);
          }
        });
  }

  /** Accounts for calls that Hadoop's client is about to make by itself. */
  void expectCalls(int count) throws StoreException {
    gate.pass(count);
  }

  FsServerDefaults serverDefaults(String path) throws StoreException {
    return serverDefaults.get(() -> call(path, this::getServerDefaults));
  }

  /** Reports a failure as the subject's. */
  void rename(String subject, String from, String to, Options.Rename option) throws StoreException {
    run(subject, () -> router.rename(absolute(from), absolute(to), option));
  }

  @Nullable HdfsFileStatus status(String path) throws StoreException {
    return call(path, () -> Optional.ofNullable(getFileInfo(absolute(path)))).orElse(null);
  }

  /** For a path that was just found missing. */
  void requireAllSubclusters(String path) throws StoreException {
    if (router.isPresent()) {
      run(path, () -> router.requireAllSubclusters(absolute(path)));
    }
  }

  /** The CRC of what a file stores, folded from the CRCs of its blocks. Null if HDFS has none. */
  @Nullable Checksum compositeCrc(String path) throws StoreException {
    expectCalls(hasCompositeCrcs ? 1 : 0);
    return askForCrc(path);
  }

  /** The same, at no call to the NameNode. */
  @Nullable Checksum compositeCrc(Entry file, LocatedBlocks blocks) throws StoreException {
    return withBlocks(file, blocks, () -> Optional.ofNullable(askForCrc(file.path()))).orElse(null);
  }

  private @Nullable Checksum askForCrc(String path) {
    if (!hasCompositeCrcs) {
      return null;
    }
    try {
      return CompositeCrcs.from(getFileChecksumWithCombineMode(absolute(path), Long.MAX_VALUE));
    } catch (IOException | RuntimeException e) {
      // Old clusters, mixed CRC types and open files. A read will meet any real fault.
      return null;
    }
  }

  @Override
  public FileChecksum getFileChecksumWithCombineMode(String source, long length)
      throws IOException {
    try {
      return super.getFileChecksumWithCombineMode(source, length);
    } catch (PathIOException e) {
      if (hasCompositeCrcs && givesOnlyMd5s(source)) {
        hasCompositeCrcs = false;
      }
      throw e;
    }
  }

  /** An old DataNode and one that is down cause the same error, but the old one gives an MD5. */
  private boolean givesOnlyMd5s(String source) throws IOException {
    expectCalls(2);
    // A file that was written without checksums has neither kind, on any DataNode.
    if (getFileChecksum(source, 1) == null) {
      return false;
    }
    try {
      super.getFileChecksumWithCombineMode(source, 1);
      return false;
    } catch (PathIOException e) {
      return true;
    }
  }

  @Override
  public HdfsDataInputStream createWrappedInputStream(DFSInputStream stream) throws IOException {
    try {
      return withKey(stream.getFileEncryptionInfo(), () -> super.createWrappedInputStream(stream));
    } catch (IOException e) {
      stream.close();
      throw e;
    }
  }

  @Override
  public HdfsDataOutputStream createWrappedOutputStream(
      DFSOutputStream stream, FileSystem.Statistics statistics, long position) throws IOException {
    return withKey(
        stream.getFileEncryptionInfo(),
        () -> super.createWrappedOutputStream(stream, statistics, position));
  }

  /** A key server knows the user of the thread, not that of the client. */
  private <T> T withKey(@Nullable FileEncryptionInfo encryption, Call<T> wrap) throws IOException {
    if (encryption == null) {
      return wrap.run();
    }
    try {
      return login.run(wrap::run);
    } catch (StoreException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new ZoneKeyException(encryption.getKeyName(), getKeyProviderUri(), e);
    }
  }

  /** Every open passes here, so this refuses an unfinished file at no extra call. */
  @Override
  public LocatedBlocks getLocatedBlocks(String source, long start, long length) throws IOException {
    LocatedBlocks known = takeNextBlocks();
    LocatedBlocks blocks = known != null ? known : super.getLocatedBlocks(source, start, length);
    if (blocks != null && blocks.isUnderConstruction()) {
      throw stillOpen(source.substring(1));
    }
    return blocks;
  }

  StoreException stillOpen(String path) {
    return StoreException.changed(
        uri(path),
        "is still open for writing. Run again once its writer has closed it"
            + " (if the writer is dead: hdfs debug recoverLease -path PATH).");
  }
}
