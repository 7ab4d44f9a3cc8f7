@"%~dp0..\bin\barge.cmd" hdfs-to-cos %*
