@"%~dp0..\bin\barge.cmd" s3-dist-cp %*
