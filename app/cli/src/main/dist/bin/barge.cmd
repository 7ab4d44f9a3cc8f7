@echo off
rem Starts Barge. Java's options are in lib\*.options, and BARGE_OPTS comes after them.
rem There are no blocks in parentheses, which a path such as "Program Files (x86)" would end.
setlocal EnableExtensions DisableDelayedExpansion
for %%D in ("%~dp0..") do set "barge_root=%%~fD"

rem A java.exe among the files in the current directory must not be run.
set NoDefaultCurrentDirectoryInExePath=1
set "barge_java=java.exe"
if defined JAVA_HOME set "barge_java=%JAVA_HOME%\bin\java.exe"
if exist "%barge_root%\runtime\bin\java.exe" set "barge_java=%barge_root%\runtime\bin\java.exe"
if defined BARGE_JAVA_HOME set "barge_java=%BARGE_JAVA_HOME%\bin\java.exe"
"%barge_java%" --enable-native-access=ALL-UNNAMED -version >nul 2>&1
if errorlevel 1 goto no_java

set barge_gc="@%barge_root%\lib\gc.options"
set "barge_given=%BARGE_OPTS% %JAVA_TOOL_OPTIONS% %JDK_JAVA_OPTIONS% "
set "barge_given=%barge_given:"=%"
if "%barge_given%" == "   " set barge_gc=%barge_gc% -Xms96m
for %%C in (Serial Parallel G1 Z Shenandoah) do call :unless_named Use%%CGC

"%barge_java%" "@%barge_root%\lib\jvm.options" %barge_gc% "-Dbarge.stores=%barge_root%\lib\stores" %BARGE_OPTS% -cp "%barge_root%\lib\*" dev.barge.cli.Main %*
exit /b %errorlevel%

:unless_named
call set "barge_rest=%%barge_given:%1=%%"
if not "%barge_rest%" == "%barge_given%" set barge_gc=
exit /b

:no_java
echo barge: "%barge_java%" is missing, or is not Java 17 or later. Set BARGE_JAVA_HOME to one that is.>&2
exit /b 2
