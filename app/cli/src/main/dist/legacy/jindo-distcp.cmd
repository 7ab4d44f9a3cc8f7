@"%~dp0..\bin\barge.cmd" jindo-distcp %*
