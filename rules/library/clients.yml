# Libraries that talk to services. The rest go by the conventions in words.yml.
version: 1
library:
  calls:
    # `http.Session` is any object with a method for each HTTP method.
    - {returns: http.Session, names: [requests.Session, requests.session, httpx.Client, aiohttp.ClientSession, urllib3.PoolManager]}
    - {names: [http.Session.*, requests.*, urllib3.*]}
    - {does: request, names: [http.Session.request, http.Session.open, requests.request, httpx.request, urllib.request.Request]}
    - {does: request, method: GET, names: [http.Session.get, http.Session.head, http.Session.options, requests.get, requests.head, httpx.get, urllib.request.urlopen]}
    - {does: request, method: POST, names: [http.Session.post, requests.post, httpx.post]}
    - {does: request, method: PUT, names: [http.Session.put, requests.put, httpx.put]}
    - {does: request, method: PATCH, names: [http.Session.patch, requests.patch, httpx.patch]}
    - {does: request, method: DELETE, names: [http.Session.delete, requests.delete, httpx.delete]}

    - does: connect
      names: [boto3.client, boto3.resource, boto3.session.Session, ldap.initialize, redis.Redis, redis.StrictRedis,
              gitlab.Gitlab, github.Github, github3.login, jenkins.Jenkins, consul.Consul, pymongo.MongoClient,
              xmlrpc.client.ServerProxy, ansible.module_utils.six.moves.xmlrpc_client.ServerProxy, smtplib.SMTP,
              pyVim.connect.SmartConnect, pysnmp.entity.rfc3413.oneliner.cmdgen.CommandGenerator, dns.resolver.Resolver]
    - does: connect
      origin: host
      names: [XenAPI.xapi_local, dbus.SystemBus, dbus.SessionBus, docker.from_env, docker.APIClient, docker.DockerClient,
              libvirt.open, libvirt.openReadOnly, libvirt.openAuth, sqlite3.connect, apt.Cache, dnf.Base, rpm.TransactionSet]

  methods:
    - {does: query, names: [execute, executemany, executescript]}
    - {does: commit, names: [commit]}
    - {does: rollback, names: [rollback]}
    - {does: write, names: [edit_config]}
