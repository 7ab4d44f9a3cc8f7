@"%~dp0..\bin\barge.cmd" odcp %*
