package dev.barge.cli.dialect;

import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tencent's hdfs_to_cos_cmd. */
final class HdfsToCos implements Dialect {
  private static final String HDFS_SITE = "conf/hdfs-site.xml";
  private static final int DEFAULT_FILES_AT_ONCE = 4;
  private static final long LEAST_BITS_PER_SECOND = 819_200;

  @Override
  public Syntax syntax() {
    return new Syntax("hdfs-to-cos", "--hdfs_path=PATH --cos_path=PATH [OPTIONS]")
        .option("--hdfs_path PATH", "A directory, whose contents are copied, or a file.")
        .option("--cos_path PATH", "A directory in the bucket.")
        .option("--cos_info_file FILE", "Default: conf/cos_info.conf.")
        .option("--hdfs_conf_file FILE", "Default: conf/core-site.xml.")
        .option("--ak ID", "The secret id.")
        .option("--sk KEY", "The secret key.")
        .option("--bucket NAME-APPID", "The bucket.")
        .option("--appid NUMBER", "For a bucket's name that lacks it.")
        .option("--region NAME", "Such as ap-guangzhou.")
        .option("--endpoint_suffix HOST", "What follows the bucket's name. It beats the region.")
        .option("--storage_class NAME", "Standard, Standard_IA or Archive.")
        .option("-skip_if_len_match", "Leave objects of equal length.")
        .option("--decompress_har", "Unpack Hadoop archives.")
        .option("--max_task_num N", "The most files and parts in flight.")
        .option("--max_multipart_upload_task_num N", "Without that, four times this is the most.")
        .option("--max_retry_num N", "Tries of an operation that fails.")
        .option("--traffic_limit, --TRAFFIC_LIMIT BITS", "Bits a second for the whole job.")
        .option("-force_check_md5sum", "Accepted: every copy is verified, whatever its size.")
        .hint("--max_upload_part_size BYTES")
        .hint("--retry_interval MS");
  }

  @Override
  public Translation translate(Invocation call) throws StoreException {
    ParsedOptions words = call.words();
    words.values("sk").forEach(call.console().secrets()::add);
    CosInfo.addTo(
        words,
        call.localFile(
            Objects.requireNonNullElse(words.value("cos_info_file"), "conf/cos_info.conf")),
        call.console());
    addClusterSettings(call);
    words.positive("max_upload_part_size");
    words.number("retry_interval", 0, Long.MAX_VALUE);
    Long attempts = words.number("max_retry_num", 1, 9999);
    if (attempts != null) {
      call.shared.put("barge.attempts", attempts.toString());
    }
    String storageClass = words.choice("storage_class", "STANDARD", "STANDARD_IA", "ARCHIVE");
    addBucketSettings(call, storageClass);
    String source = call.source(words.required("hdfs_path"));
    String target =
        call.target("cosn://" + bucket(words) + "/" + words.required("cos_path").strip());
    HadoopPaths.requireNoGlob(source, call);

    boolean byLength = words.has("skip_if_len_match");
    NativeCommand command =
        call.command("cp", List.of(source), Names.asDirectory(target))
            .flag("--dir-markers")
            .flagIf(byLength, "--size-only")
            // An equal object may be in another class.
            .flagIf(
                !byLength && storageClass != null && !storageClass.equals("STANDARD"),
                "--overwrite")
            .flagIf(words.has("decompress_har") && !source.startsWith("har:"), "--unpack-har");
    Long bits = words.number("traffic_limit", LEAST_BITS_PER_SECOND, Long.MAX_VALUE);
    if (bits != null) {
      command.rate("--bandwidth", bits / 8.0);
    }
    Long files = words.positive("max_task_num");
    Long parts = words.number("max_multipart_upload_task_num", 1, Integer.MAX_VALUE);
    Engines.limit(
        command,
        Objects.requireNonNullElse(Engines.required(call, List.of(source), target), Engines.LOCAL),
        files != null || parts == null ? files : Long.valueOf(DEFAULT_FILES_AT_ONCE * parts));
    return new Translation(command, new HdfsToCosOutput(call));
  }

  /** The command line beats the files. The original has its conf directory on the class path. */
  private static void addClusterSettings(Invocation call) throws StoreException {
    String core =
        Objects.requireNonNullElse(call.words().value("hdfs_conf_file"), "conf/core-site.xml");
    Map<String, String> settings = new HashMap<>();
    if (Files.exists(call.localFile(HDFS_SITE))) {
      settings.putAll(call.readSiteFile(HDFS_SITE));
    }
    settings.putAll(call.readSiteFile(core));
    settings.keySet().removeAll(call.shared.keySet());
    settings.forEach(call.ofSource::putIfAbsent);
  }

  private static String bucket(ParsedOptions words) throws StoreException {
    String bucket = required(words, "bucket");
    if (!bucket.matches("[A-Za-z0-9-]+")) {
      throw words.invalid("bucket", "must be a name such as examplebucket-1250000000.");
    }
    return bucket;
  }

  private static void addBucketSettings(Invocation call, @Nullable String storageClass)
      throws StoreException {
    ParsedOptions words = call.words();
    Map<String, String> settings = call.ofTarget;
    settings.put("fs.cosn.userinfo.secretId", required(words, "ak"));
    settings.put("fs.cosn.userinfo.secretKey", required(words, "sk"));
    String appId = CosInfo.optional(words, "appid");
    if (appId != null) {
      settings.put("fs.cosn.userinfo.appid", appId);
    }
    String suffix = CosInfo.optional(words, "endpoint_suffix");
    // An empty one takes back any in the site's files, which would beat the region.
    settings.put("fs.cosn.bucket.endpoint_suffix", Objects.requireNonNullElse(suffix, ""));
    if (suffix == null) {
      settings.put("fs.cosn.bucket.region", required(words, "region"));
    }
    if (storageClass != null) {
      settings.put("fs.cosn.storage.class", storageClass);
    }
  }

  private static String required(ParsedOptions words, String name) throws StoreException {
    String value = CosInfo.optional(words, name);
    if (value == null) {
      throw StoreException.invalid(
          name, "is required. Set it in cos_info.conf, or give --" + name + ".");
    }
    return value;
  }
}
