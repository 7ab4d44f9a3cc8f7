package dev.barge.store.s3.config;

import dev.barge.store.ConnectorKeys;
import dev.barge.store.StoreException;

/** What Barge reads and what it refuses of the keys of the connectors for S3, OSS and COS. */
public final class KnownSettings {
  private static final String GIVE_PATH =
      "Give the path for one side, with --src-conf or --dst-conf, under the general key.";
  private static final String AS_THEY_ARE =
      "Barge does not encrypt or decrypt on the client, and would copy the bytes as they are.";

  private KnownSettings() {}

  /** S3A's, and those of S3N, EMRFS and JindoSDK. */
  public static void checkS3a(BucketSettings settings) throws StoreException {
    String jindos = "fs.s3.bucket." + settings.bucket();
    new ConnectorKeys(settings)
        .refusing(
            "accesspoint.arn accesspoint.required=false",
            "Name an access point by its alias, as in s3://ALIAS/PATH.")
        .refusing(
            """
            delegation.token.binding access.grants.enabled=false authorization.roleMapping
            signing-algorithm=(AWS\\w*|S3)SignerType s3.signing-algorithm=(AWS\\w*|S3)SignerType
            http.signer.enabled=false s3.client.factory.impl=.*\\.s3a\\.DefaultS3ClientFactory
            fs.s3.customAWSCredentialsProvider fs.s3.credentialsResolverClass
            fs.s3.authorization.roleMapping
            """,
            "Barge signs with keys, a profile, an instance role or an assumed role.")
        .refusing(settings.ownProviderPath(), GIVE_PATH)
        .refusing("fs.s3.cse.enabled=false", AS_THEY_ARE)
        .refusing(
            """
            fs.s3.enableServerSideEncryption=false fs.s3.serverSideEncryption.kms.keyId
            fs.s3n.server-side-encryption-algorithm
            """,
            "Set fs.s3a.encryption.algorithm and fs.s3a.encryption.key in its place.")
        .refusing("fs.s3.canned.acl=Private", "Set fs.s3a.acl.default in its place.")
        .reading(
            """
            endpoint endpoint.region endpoint.fips cross.region.access.enabled path.style.access
            connection.ssl.enabled create.storage.class acl.default multipart.uploads.enabled
            requester.pays.enabled encryption.algorithm encryption.key encryption.context
            server-side-encryption-algorithm server-side-encryption.key proxy.host proxy.port
            proxy.username proxy.password proxy.ssl.enabled access.key secret.key session.token
            aws.credentials.provider security.credential.provider.path auth.profile.name
            auth.profile.file assumed.role.arn assumed.role.session.name assumed.role.external.id
            assumed.role.policy assumed.role.sts.endpoint assumed.role.sts.endpoint.region
            aws.credentials.provider.mapping
            assumed.role.credentials.provider fs.s3.endpoint fs.s3n.endpoint fs.s3.region
            fs.s3.awsAccessKeyId fs.s3.awsSecretAccessKey fs.s3n.awsAccessKeyId
            fs.s3n.awsSecretAccessKey fs.s3.accessKeyId fs.s3.accessKeySecret
            """
                + (jindos + ".endpoint " + jindos + ".accessKeyId " + jindos + ".accessKeySecret"));
  }

  /** Those of hadoop-aliyun and JindoSDK. */
  public static void checkOss(BucketSettings settings) throws StoreException {
    new ConnectorKeys(settings)
        .refusing(
            "authorization.method=none OSS_ROLE_ARN",
            "Barge acts with the keys that it is given, or as the machine's role.")
        .refusing(settings.ownProviderPath(), GIVE_PATH)
        .reading(
            """
            endpoint region customer.domain connection.secure.enabled ca.bundle storage.class
            server-side-encryption server-side-encryption-algorithm server-side-encryption-key-id
            server-side-data-encryption proxy.host proxy.port proxy.username proxy.password
            accessKeyId accessKeySecret securityToken credentials.provider provider.endpoint
            security.credential.provider.path metadata.endpoint
            """);
  }

  /** Those of Hadoop-COS and JindoSDK. */
  public static void checkCos(BucketSettings settings) throws StoreException {
    new ConnectorKeys(settings)
        .refusing("client-side-encryption.enabled=false", AS_THEY_ARE)
        .refusing(
            """
            use.l5.enable=false polaris.enabled=false polaris.sidecar.enabled=false
            distinguish.host.flag=false
            """,
            "Name the server in fs.cosn.bucket.endpoint_suffix or fs.cosn.customer.domain.")
        .reading(
            """
            bucket.region userinfo.region region bucket.endpoint_suffix userinfo.endpoint_suffix
            endpoint custom.endpoint_suffix customer.domain userinfo.appid useHttps ca.bundle
            storage.class server-side-encryption.algorithm server-side-encryption.key
            server-side-encryption.context http.proxy.ip http.proxy.port http.proxy.username
            http.proxy.password userinfo.secretId userinfo.secretKey userinfo.sessionToken
            accessKeyId accessKeySecret securityToken credentials.provider metadata.endpoint
            """);
  }
}
