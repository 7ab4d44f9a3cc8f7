package dev.barge.acceptance;

class HdfsStoreContractTest extends StoreContract {
  HdfsStoreContractTest() {
    super(Site.Type.HDFS);
  }
}
