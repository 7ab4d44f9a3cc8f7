package dev.barge.bench.tool;

import dev.barge.bench.data.DataFile;
import dev.barge.bench.floor.Floor;
import dev.barge.testkit.LoopbackCertificate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs {@link Floor}, which copies several large files to or from the sink. */
public final class BareLoop implements Tool {
  public static final String NAME = "floor";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String prepare() {
    return "a bare loop";
  }

  @Override
  public Command command(Copy copy, S3Access s3) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djavax.net.ssl.trustStore=" + s3.certificate().trustStore(),
                "-Djavax.net.ssl.trustStorePassword=" + LoopbackCertificate.STORE_PASSWORD,
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                Floor.class.getName(),
                s3.endpoint().toString(),
                copy.from().directoryUri().toString(),
                copy.to().directoryUri().toString()));
    copy.from().files().stream().map(DataFile::name).forEach(arguments::add);
    return new Command(Map.of("CLASSPATH", System.getProperty("java.class.path")), arguments);
  }
}
