package dev.barge.store.s3.auth;

import dev.barge.store.ConnectorKeys;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import dev.barge.store.s3.config.BucketSettings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a connector's credential provider looks for keys. The classes are never loaded. */
public enum ProviderKind {
  SETTINGS("Simple|Temporary|Session|Basic|Common|AliyunCredentials"),
  ENVIRONMENT("EnvironmentVariable"),
  SYSTEM_PROPERTIES("SystemPropert"),
  WEB_IDENTITY("(Sts)?WebIdentity"),
  PROFILE("Profile"),
  CONTAINER("Container|IAMInstance|EC2Container"),
  MACHINE("InstanceProfile|IAMInstance|EC2Container|EcsSts|EcsRamRole|CVMInstance"),
  VENDORS_CHAIN("Default(AWS)?CredentialsProvider"),
  ASSUMED_ROLE("AssumedRole"),
  ANONYMOUS("Anonymous"),
  UNKNOWN("(?!)");

  private static final String VENDORS_PACKAGE =
      "((org\\.apache\\.hadoop\\.fs|com\\.amazonaws|software\\.amazon|com\\.aliyun|com\\.qcloud)\\.([a-z0-9]+\\.)*)?";

  /** How the simple names of its providers start. */
  private final String classes;

  ProviderKind(String classes) {
    this.classes = classes;
  }

  /** The kinds in a list of providers, in its order. */
  public static List<ProviderKind> listedIn(Value providers) {
    return listedIn(providers.text());
  }

  private static List<ProviderKind> listedIn(String providers) {
    List<ProviderKind> kinds = new ArrayList<>();
    for (String name : providers.split("[,\\s]+", -1)) {
      boolean known = name.isEmpty();
      for (ProviderKind kind : values()) {
        if (name.matches(VENDORS_PACKAGE + "(" + kind.classes + ")\\w*")) {
          kinds.add(kind);
          known = true;
        }
      }
      if (!known) {
        kinds.add(UNKNOWN);
      }
    }
    return kinds.stream().distinct().toList();
  }

  /** S3A's mapping of providers is harmless while it only gives them their newer names. */
  public static void refuseRedirection(@Nullable Value mapping) throws StoreException {
    if (mapping == null) {
      return;
    }
    for (String pair : mapping.text().split("[,\\n]", -1)) {
      String[] sides = pair.split("=", 2);
      if (sides.length == 2 && !listedIn(sides[0]).equals(listedIn(sides[1]))) {
        throw ConnectorKeys.refusal(
            mapping,
            "puts one kind of provider for another, which is not supported. Name the one that is meant in fs.s3a.aws.credentials.provider.");
      }
    }
  }

  /** Whether keys that are given so come before all that the providers would find. */
  public static boolean overrules(
      @Nullable Value given, @Nullable Value providers, BucketSettings settings) {
    return given != null && (providers == null || settings.beats(given, providers));
  }

  /** For a provider that is next in turn. To pass over it would be to act as someone else. */
  public static StoreException cannotLoad(Value providers, String cure) {
    return ConnectorKeys.refusal(
        providers, "Barge cannot load the providers that this names. " + cure);
  }

  public static StoreException noneHasKeys(Value providers) {
    return StoreException.denied(
        providers.key(),
        ConnectorKeys.refusal(providers, "none of its providers finds any keys.").reason());
  }
}
