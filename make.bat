@echo off
rem The Makefile's first three targets, for Windows. Set PYTHON to choose another Python.
setlocal
cd /d "%~dp0"
if not defined PYTHON set PYTHON=python
if not "%~1"=="quickstart" if not "%~1"=="install" if not "%~1"=="test" (
    echo On Windows, the targets are quickstart, install and test.
    exit /b 2
)

if not exist .venv\Scripts\python.exe "%PYTHON%" -m venv .venv
if not exist .venv\Scripts\python.exe exit /b 1
.venv\Scripts\python -m pip install --quiet --constraint constraints.txt --editable ".[train,render,tournament,tune,web,open-spiel,dev]"
if errorlevel 1 exit /b 1

if "%~1"=="quickstart" .venv\Scripts\florentine train medici --players 4 --minutes 3 --out runs\quickstart-%RANDOM%
if "%~1"=="test" .venv\Scripts\python -m pytest --numprocesses 2 --dist worksteal -q -rsfE
exit /b %ERRORLEVEL%
