@"%~dp0..\bin\barge.cmd" transfer-rates %*
