package dev.barge.shim;

/** Options for the framework's own JVMs, which here only start up and wait. */
final class JvmOptions {
  private static final String LIGHT =
      "-XX:+IgnoreUnrecognizedVMOptions -XX:TieredStopAtLevel=1 -XX:CICompilerCount=1 -Xshare:auto"
          // Verifying the cluster's own classes once more takes a sixth of the start-up.
          + " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
          // What Java reserves by default would fail YARN's check of virtual memory.
          + " -XX:CompressedClassSpaceSize=96m -XX:ReservedCodeCacheSize=32m -Xss512k";

  private JvmOptions() {}

  /** Java refuses two collectors, so this names one only if the site's options do not. */
  static String light(String sitesOptions) {
    return sitesOptions.matches("(?s).*-XX:\\+Use\\w+GC.*") ? LIGHT : LIGHT + " -XX:+UseSerialGC";
  }
}
