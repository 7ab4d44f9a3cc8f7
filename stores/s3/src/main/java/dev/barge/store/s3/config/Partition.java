package dev.barge.store.s3.config;

/** One of Amazon's separate clouds. Within it, a bucket's name means one bucket. */
public enum Partition {
  CHINA("cn-", "aws-cn", ".amazonaws.com.cn"),
  GOV_CLOUD("us-gov-", "aws-gov", ".amazonaws.com"),
  EUROPEAN_SOVEREIGN("eusc-", "aws-eusc", ".amazonaws.eu"),
  ISO("us-iso-", "aws-iso", ".c2s.ic.gov"),
  ISO_B("us-isob-", "aws-iso-b", ".sc2s.sgov.gov"),
  ISO_E("eu-isoe-", "aws-iso-e", ".cloud.adc-e.uk"),
  ISO_F("us-isof-", "aws-iso-f", ".csp.hci.ic.gov"),
  STANDARD("", "aws", ".amazonaws.com");

  private final String regionPrefix;

  /** Part of a ledger's identity. */
  final String namespace;

  /** Of its hosts. */
  public final String suffix;

  Partition(String regionPrefix, String namespace, String suffix) {
    this.regionPrefix = regionPrefix;
    this.namespace = namespace;
    this.suffix = suffix;
  }

  public static Partition of(String region) {
    for (Partition partition : values()) {
      if (region.startsWith(partition.regionPrefix)) {
        return partition;
      }
    }
    return STANDARD;
  }

  /** How the hosts of a region end. */
  public static String domain(String region) {
    return region + of(region).suffix;
  }
}
