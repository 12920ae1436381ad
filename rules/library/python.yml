# Python's own library. docs/library.md explains the fields.
version: 1
library:
  calls:
    # Modules that only compute.
    - names: [abc.*, argparse.*, array.*, ast.*, base64.*, binascii.*, bisect.*, calendar.*, codecs.*, collections.*,
              configparser.*, ConfigParser.*, contextlib.*, copy.*, crypt.*, csv.*, dataclasses.*, decimal.*,
              difflib.*, email.*, enum.*, errno.*, fnmatch.*, fractions.*, functools.*, gettext.*, hashlib.*, heapq.*,
              hmac.*, html.*, inspect.*, io.*, ipaddress.*, itertools.*, json.*, keyword.*, locale.*, math.*, mimetypes.*,
              numbers.*, operator.*, os.path.*, posixpath.*, ntpath.*, pickle.*, plistlib.*, pprint.*, queue.*, random.*,
              re.*, secrets.*, select.*, shlex.*, signal.*, ssl.*, stat.*, statistics.*, string.*, struct.*, sys.*,
              textwrap.*, traceback.*, types.*, typing.*, typing_extensions.*, unicodedata.*, urllib.parse.*,
              urllib.error.*, urlparse.*, uuid.*, weakref.*, xml.*, zlib.*, StringIO.*, distutils.version.*, packaging.*,
              yaml.*, lxml.*, xmltodict.*, netaddr.*, jmespath.*, dateutil.*, jinja2.*, cryptography.*, OpenSSL.*, time.*,
              threading.*, asyncio.*, tempfile.*, concurrent.*, six.*, http.cookiejar.*, http.cookies.*, http.HTTPStatus.*]
    # In these, what is not listed goes by its name.
    - {does: unknown, names: [os.*, socket.*, subprocess.*, shutil.*, fcntl.*, pathlib.*, importlib.*, six.moves.*, asyncio.create_subprocess_exec,
                              asyncio.create_subprocess_shell, asyncio.open_connection, threading.Timer, builtins.eval, builtins.exec]}
    - {of: os, names: [strerror, getpgid, pipe, dup, dup2, isatty, lseek, fstat, read, waitpid, putenv, unsetenv, major, minor, WEXITSTATUS, WIFEXITED]}
    - {of: socket, names: [inet_aton, inet_ntoa, inet_pton, inet_ntop, htons, htonl, ntohs, ntohl, getservbyname, setdefaulttimeout, getdefaulttimeout]}
    - names: [subprocess.list2cmdline, subprocess.CalledProcessError, fcntl.flock, fcntl.lockf, fcntl.fcntl, shutil.copyfileobj, pathlib.PurePath,
              pathlib.PurePosixPath, urllib.request.getproxies, gzip.compress, gzip.decompress, importlib.util.find_spec]
    - of: builtins
      names: [abs, bin, bytes, bytearray, chr, complex, divmod, float, format, hash, hex, id, long, max, min, oct, ord, pow,
              repr, round, slice, sum, dir, __file__, NotImplemented, ValueError, TypeError, KeyError, IndexError,
              OSError, IOError, RuntimeError, AttributeError, ImportError, NotImplementedError, AssertionError,
              StopIteration, UnicodeError, UnicodeDecodeError, FileNotFoundError, PermissionError, TimeoutError, ConnectionError,
              LookupError, NameError, SyntaxError, ascii, memoryview]
    - names: [logging.*, syslog.*, warnings.*]
    - {by_name: true, of: logging, names: [FileHandler, handlers.*]}
    - {returns: logging.Logger, names: [logging.getLogger, logging.Logger, logging.LoggerAdapter, logging.Logger.getChild]}
    - {does: nothing, names: [logging.Logger.*]}
    - {does: nothing, names: [builtins.print, time.sleep, os.umask, os.close, os.fsync]}
    - {does: stop, names: [sys.exit, os._exit, builtins.exit, builtins.quit]}
    - does: pass
      names: [os.path.expanduser, os.path.expandvars, os.path.abspath, os.path.normpath, os.fspath, os.fsencode, os.fsdecode,
              shlex.quote, pipes.quote, urllib.parse.quote, urllib.parse.quote_plus, textwrap.dedent, shutil.which,
              asyncio.run, contextlib.closing, concurrent.futures.as_completed]
    - {does: copy, names: [copy.deepcopy]}
    - {does: shallow-copy, names: [copy.copy]}
    - {does: encode, names: [json.dumps, urllib.parse.urlencode]}
    - {does: decode, names: [json.loads, json.load]}
    - {does: split, names: [shlex.split]}
    - {does: folder, names: [os.path.dirname, os.path.split]}
    - {does: join, names: [os.path.join, posixpath.join, urllib.parse.urljoin]}

    # Callbacks and containers, written out in rules/models/python.py.
    - {model: python.mapped, names: [builtins.map]}
    - {model: python.filtered, names: [builtins.filter]}
    - {model: python.counted, names: [builtins.range, builtins.xrange]}
    - {model: python.imported, names: [importlib.import_module]}
    - {model: python.partial, names: [functools.partial]}
    - {model: python.wraps, names: [functools.wraps]}
    - {model: python.reduced, names: [functools.reduce]}
    - {model: python.cached_property, names: [functools.cached_property, abc.abstractproperty]}
    - {model: python.chained, names: [itertools.chain]}
    - {model: python.ordered_dict, names: [collections.OrderedDict, collections.abc.Mapping, collections.abc.MutableMapping]}
    - {model: python.deque, names: [collections.deque]}
    - {model: python.inserted, names: [heapq.heappush, bisect.insort, bisect.insort_left, bisect.insort_right]}
    - {model: python.item_getter, names: [operator.itemgetter]}
    - {model: python.lines_of, names: [fileinput.input, fileinput.FileInput]}
    - {model: python.ExitStack, names: [contextlib.ExitStack]}
    - {model: python.defaultdict, names: [collections.defaultdict]}
    - {model: python.namedtuple, names: [collections.namedtuple]}
    - {model: python.fields_of, names: [dataclasses.asdict]}
    - {model: python.field, names: [dataclasses.field]}
    - {model: python.Namespace, names: [types.SimpleNamespace]}
    - {model: python.second, names: [typing.cast]}
    - {model: python.false, names: [typing.TYPE_CHECKING]}
    - {model: python.devnull, names: [os.devnull, os.path.devnull]}
    - {model: python.enter_folder, names: [os.chdir]}
    - {model: python.auto, names: [enum.auto]}
    - {model: python.Enum, names: [enum.Enum, enum.IntEnum, enum.StrEnum]}
    - {model: python.called, names: [atexit.register]}
    - {model: python.thread, names: [threading.Thread]}
    - {model: python.Executor, names: [concurrent.futures.ThreadPoolExecutor]}

    # Reads of the host.
    - {does: exists, of: os.path, names: [exists, isdir, isfile]}
    - {does: read, files: true, names: [glob.glob, glob.iglob, os.path.realpath, os.scandir, os.listdir]}
    - {does: read, files: true, model: python.walk, names: [os.walk]}
    - {does: read, files: true, of: pathlib.Path, names: [iterdir, glob, rglob, walk]}
    # What comes through a socket of this family is from the host.
    - {does: read, names: [socket.AF_UNIX]}
    - {does: read, origin: environment, of: os, names: [environ, getenv]}
    - does: read
      of: os
      names: [access, getcwd, getegid, geteuid, getgid, getgroups, getlogin, getuid, getxattr,
              listxattr, lstat, readlink, stat, statvfs, sysconf, uname, cpu_count, path.lexists,
              path.getctime, path.getatime, path.islink, path.ismount, path.getsize, path.getmtime, path.samefile]
    - does: read
      names: [glob.*, platform.*, pwd.*, grp.*, spwd.*, getpass.*, filecmp.*, resource.*, sysconfig.*, distro.*, psutil.*,
              shutil.disk_usage, socket.gethostname, socket.getfqdn, socket.gethostbyname, socket.gethostbyaddr,
              socket.getaddrinfo, netifaces.*, importlib.metadata.*, pkg_resources.*]
    - does: read
      volatile: true
      names: [os.getppid, os.getloadavg, os.times, psutil.pids, psutil.process_iter, psutil.Process,
              psutil.net_connections, psutil.cpu_percent, psutil.getloadavg]
    - volatile: true
      names: [time.time, time.time_ns, time.monotonic, time.perf_counter, datetime.datetime.now, datetime.datetime.utcnow,
              datetime.datetime.today, datetime.date.today, os.urandom, random.random,
              random.randint, random.choice, secrets.token_hex, secrets.token_urlsafe]
    # A file with such a name is one that nobody will look for.
    - {does: temporary, volatile: true, names: [uuid.uuid1, uuid.uuid4]}
    - {does: temporary, volatile: true, origin: host, names: [os.getpid]}
    - {does: clock, parameters: [seconds], names: [time.gmtime, time.localtime, time.ctime, time.asctime]}
    - {does: clock, parameters: [format, t], on: [t], names: [time.strftime]}
    # After `import datetime`, `datetime.now()` is a common slip for `datetime.datetime.now()`.
    - {of: datetime, names: [datetime.*, date.*, time, time.*, timedelta, timedelta.*, timezone, timezone.*, tzinfo, tzinfo.*, UTC, UTC.*, MINYEAR, MAXYEAR]}
    - {does: missing, names: [datetime.*]}

    # Files.
    - does: open
      parameters: [file, mode]
      returns: builtins.file
      names: [builtins.open, io.open, codecs.open, gzip.open, bz2.open, lzma.open, os.fdopen, gzip.GzipFile, bz2.BZ2File, lzma.LZMAFile, io.FileIO,
              zstandard.open, tarfile.open, tarfile.TarFile,
              zipfile.ZipFile]
    - {does: open, parameters: [path, flags], names: [os.open]}
    - {does: read, names: [builtins.file.*]}
    - {does: write, files: true, parameters: [path], names: [builtins.file.extractall]}
    - {does: write, files: true, parameters: [member, path], on: [path], names: [builtins.file.extract]}
    - {does: write, files: true, parameters: [value, path], on: [path], names: [plistlib.writePlist]}
    - {does: rewrite, of: builtins.file, names: [write, writelines, truncate]}
    - returns: xml.Tree
      names: [xml.etree.ElementTree.parse, xml.etree.ElementTree.ElementTree, xml.etree.cElementTree.parse,
              lxml.etree.parse, lxml.objectify.parse, lxml.etree.ElementTree, defusedxml.ElementTree.parse]
    - {names: [xml.Tree.*, xml.etree.*, xml.etree.ElementTree.*, xml.etree.cElementTree.*, lxml.etree.*, lxml.objectify.*,
               defusedxml.ElementTree.*]}
    - {does: write, files: true, parameters: [file], names: [xml.Tree.write]}
    - {does: writing-flag, of: os, names: [O_CREAT, O_TRUNC, O_APPEND]}
    - does: temporary
      of: tempfile
      names: [mkstemp, mkdtemp, mktemp, gettempdir, NamedTemporaryFile, TemporaryFile, TemporaryDirectory, SpooledTemporaryFile]
    - does: write
      files: true
      parameters: [path]
      names: [os.remove, os.unlink, os.rmdir, os.removedirs, os.mkdir, os.makedirs, os.mkfifo, os.mknod, os.chmod, os.lchmod,
              os.chown, os.lchown, os.chflags, os.utime, os.truncate, os.setxattr, os.removexattr, os.fchmod, os.fchown, os.ftruncate, os.lchflags,
              shutil.rmtree, shutil.chown, shutil.make_archive]
    - does: write
      files: true
      parameters: [src, dst]
      on: [dst]
      names: [os.link, os.symlink, shutil.copy, shutil.copy2, shutil.copyfile, shutil.copytree, shutil.copymode,
              shutil.copystat, shutil.unpack_archive, urllib.request.urlretrieve]
    - {does: write, files: true, parameters: [src, dst], on: [src, dst], names: [os.rename, os.renames, os.replace, shutil.move]}
    - {does: write, names: [os.killpg, socket.sethostname, time.clock_settime]}
    - {does: may-write, files: true, names: [os.write]}
    - {does: unknown, names: [os.kill, socket.socket, socket.create_connection]}
    - {does: buffer, names: [io.BytesIO, io.StringIO, six.BytesIO, six.StringIO, ansible.module_utils.six.BytesIO, ansible.module_utils.six.StringIO]}
    - {does: temporary, names: [sys.stdout, sys.stderr]}
    - {does: write, files: true, on: [self], of: pathlib.Path.parent, names: [mkdir, rmdir, chmod]}
    - returns: pathlib.Path
      files: true
      names: [pathlib.Path, pathlib.PosixPath, pathlib.Path.joinpath, pathlib.Path.with_name, pathlib.Path.with_suffix,
              pathlib.Path.resolve, pathlib.Path.expanduser, pathlib.Path.absolute, pathlib.Path.home]
    - {does: read, names: [pathlib.Path.*, pathlib.Path.parent.*]}
    - {does: open, parameters: [mode], on: [self], returns: builtins.file, names: [pathlib.Path.open, pathlib.Path.read_text]}
    - does: write
      files: true
      on: [self]
      of: pathlib.Path
      names: [write_text, write_bytes, unlink, mkdir, rmdir, touch, chmod, lchmod, symlink_to, hardlink_to]
    - {does: write, files: true, parameters: [target], on: [self, target], of: pathlib.Path, names: [rename, replace]}

    # Processes.
    - does: run
      parameters: [args]
      names: [subprocess.run, subprocess.call, subprocess.check_call, subprocess.check_output, subprocess.Popen, pexpect.run, pexpect.spawn]
    - {does: run, line: shell, parameters: [cmd], names: [subprocess.getoutput, subprocess.getstatusoutput, os.system, os.popen]}

  methods:
    - {does: write, files: true, on: [self], names: [write_text, write_bytes, unlink, mkdir, rmdir, touch, symlink_to]}
    - {returns: xml.Tree, names: [getroottree]}
    - {does: pass, names: [run_until_complete]}
